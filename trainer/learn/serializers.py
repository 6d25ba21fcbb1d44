"""The shapes of the API's requests and replies. The solver reads and writes most of them itself."""

from rest_framework import serializers

from solver.game.board import ROW_NAMES
from solver.playbook.chapters import CHAPTERS
from solver.playbook.playbook import PLAYBOOK_FORMATS
from solver.playbook.themes import THEMES
from trainer.learn.models import RuleCheck


def _texts(help_text: str = "", source: str | None = None) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help_text, source=source)


def _optional_text(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


class OpeningClassSerializer(serializers.Serializer):
    format = _optional_text(f"One of {', '.join(PLAYBOOK_FORMATS)}.")
    house = serializers.DictField(required=False)
    holding = _optional_text("Ranks that the opening holds, such as `QQ`.")
    suited = serializers.BooleanField(required=False, allow_null=True, help_text="Whether those share a suit.")
    theme = _optional_text(f"One of {', '.join(THEMES)}.")
    playbook_class = _optional_text(f"One of {', '.join(CHAPTERS)}.")
    players = serializers.IntegerField(required=False)
    seat = serializers.IntegerField(required=False, help_text="Seat 1 acts first.")
    facing_top = _optional_text("Ranks that an opponent shows on top.")
    dead = _optional_text("Ranks that the opponents show in any row.")
    facing_fantasy = serializers.IntegerField(required=False, help_text="The cards of an opponent's Fantasyland.")
    seed = serializers.IntegerField(required=False)


class RuleOfThumbSerializer(serializers.Serializer):
    text = serializers.CharField()
    when = _texts("Its conditions, which must all hold. The first rule that applies decides.")
    rows = _texts(f"One of {', '.join(ROW_NAMES)} for each key card, in the order of `holding`.")
    share = serializers.FloatField()
    cost = serializers.FloatField(help_text="Points a hand that it decides.")


class RuledHandSerializer(serializers.Serializer):
    hand = serializers.CharField()
    opponents = _texts()
    board = serializers.CharField(help_text="The best set that follows the rules.")
    rule = serializers.IntegerField(help_text="Counted from 1.")
    best = serializers.CharField()
    loss = serializers.FloatField()


class ExplorationSerializer(serializers.Serializer):
    title = serializers.CharField()
    summary = serializers.CharField()
    holding = serializers.CharField(allow_blank=True)
    key_cards = _texts()
    rules = RuleOfThumbSerializer(many=True)
    cost = serializers.FloatField(help_text="Points a hand that following the rules loses.")
    cost_ci95 = serializers.FloatField()
    method = serializers.CharField(help_text="Always `estimate`. A rule check measures the cost by rollouts.")
    commonest = RuleOfThumbSerializer()
    share = serializers.FloatField(help_text="Of all deals.")
    chart = serializers.ListField(child=serializers.DictField(), help_text="Where the best sets put the key cards.")
    hands = RuledHandSerializer(many=True)
    exceptions = RuledHandSerializer(many=True)
    learnt_from = serializers.IntegerField()
    measured_on = serializers.IntegerField()
    engine = serializers.CharField()
    request = OpeningClassSerializer()
    notes = _texts()


class MeasuredCostSerializer(serializers.Serializer):
    cost = serializers.FloatField()
    ci95 = serializers.FloatField()
    hands = serializers.IntegerField()
    rolled_out = serializers.IntegerField()
    rollouts = serializers.IntegerField(help_text="Of each set.")


class RuleCheckSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    status = serializers.CharField(help_text=f"One of {', '.join(RuleCheck.Status.values)}.")
    progress = serializers.FloatField()
    request = OpeningClassSerializer()
    measured = MeasuredCostSerializer(allow_null=True)


class PlaybookRuleSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    text = serializers.CharField()
    when = _texts()
    steps = _texts()
    rest = serializers.CharField()
    share = serializers.FloatField(help_text="Of its class.")
    cost = serializers.FloatField()
    example = serializers.CharField()


class PlaybookClassSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    share = serializers.FloatField(help_text="Of all deals.")
    cost = serializers.FloatField()
    rules = PlaybookRuleSerializer(many=True)


class PlaybookSerializer(serializers.Serializer):
    format = serializers.CharField()
    engine = serializers.CharField()
    openings = serializers.IntegerField()
    cost = serializers.FloatField(help_text="Estimated, over every opening.")
    check = MeasuredCostSerializer(allow_null=True)
    classes = PlaybookClassSerializer(many=True)


class PrincipleSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    advice = serializers.CharField()
    reason = serializers.CharField()
    share = serializers.FloatField(help_text="Of the deals, on which it places a card.")
    example = serializers.DictField(allow_null=True, help_text="A `board`, and the `opponents` on show.")
    exception = serializers.DictField(allow_null=True, help_text="The same, with its `text`.")


class PrinciplesSerializer(serializers.Serializer):
    table = serializers.CharField()
    cost = serializers.FloatField(help_text="Estimated points per hand, to each opponent.")
    ci95 = serializers.FloatField()
    measured_on = serializers.IntegerField()
    changes = _texts("From acting first, heads-up.")
    principles = PrincipleSerializer(many=True)


class PrimerSerializer(serializers.Serializer):
    format = serializers.CharField()
    engine = serializers.CharField()
    tables = serializers.DictField(child=PrinciplesSerializer())
    later = serializers.DictField(help_text="By street and pair, the fewest outs that a pair on top needs.")


class LessonStepSerializer(serializers.Serializer):
    prompt = serializers.CharField()
    position = serializers.DictField(source="request", allow_null=True, help_text="As a solve request gives it.")
    boards = _texts("Finished boards that a question is about.", source="finished_boards")
    sets = _texts("Sets of the position that a question compares.")
    options = _texts("The answers to a question. A step with none is answered with a board.")


class LessonSerializer(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    idea = serializers.CharField()
    finished = serializers.BooleanField()
    steps = LessonStepSerializer(many=True)


class LessonAnswerSerializer(serializers.Serializer):
    step = serializers.IntegerField(min_value=1, default=1)
    answer = serializers.CharField(max_length=200, help_text="The whole board, or one of the step's options.")


class MarkSerializer(serializers.Serializer):
    right = serializers.BooleanField()
    text = serializers.CharField(help_text="Why it is right, or a hint.")
    answer = serializers.CharField(help_text="A right answer.")


class FoulCheckSerializer(serializers.Serializer):
    position = serializers.DictField(help_text="The fields of a solve request that name a position.")
    set = serializers.CharField(max_length=200)


class FoulWarningSerializer(serializers.Serializer):
    warning = serializers.CharField(allow_blank=True, help_text="Empty unless the set must foul and another need not.")
