"""The requests and replies of the drills API."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from solver.game.formats import FORMATS
from solver.playbook.themes import THEMES
from solver.study.level import BANDS
from trainer.analysis.models import GRADE_CHOICES
from trainer.analysis.serializers import GradeSerializer
from trainer.drills import daily, reviews
from trainer.drills.filters import KINDS
from trainer.drills.leaks import FAULTS
from trainer.drills.models import FEWEST_DAILY_HANDS, LONGEST_CLOCK, MOST_HANDS, SHORTEST_CLOCK, Review
from trainer.libraries.models import Seat
from trainer.libraries.selectors import CLOSENESS_CHOICES

LARGEST_ID = 2**63 - 1
LARGEST_NUMBER = 2**31 - 1
LONGEST_THOUGHT = 24 * 3600


def _choice(choices: Any, help_text: str = "") -> s.ChoiceField:
    return s.ChoiceField(list(choices), required=False, allow_blank=True, help_text=help_text or None)


def _board() -> s.CharField:
    # Leading new lines mark empty rows, so they must not be trimmed.
    return s.CharField(trim_whitespace=False, max_length=1000, help_text="The whole board: `top / middle / bottom`.")


class StrictSerializer(s.Serializer):
    """Refuses a field that it does not know, so that a misspelt filter is never quietly ignored."""

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := [name for name in self.initial_data if name not in self.fields]:
            known = ", ".join(self.fields)
            raise s.ValidationError(
                f"{unknown[0][:30]!r} is not a field here; the fields are {known}.", "unknown_field"
            )
        return attrs


class NewDrillSerializer(StrictSerializer):
    library = s.CharField(required=False, allow_blank=True, max_length=80, help_text="A library's slug.")
    room = s.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=LARGEST_NUMBER, help_text="The id of one of `rooms/`."
    )
    format = _choice(FORMATS, "With no library, room, format or house, the drill is in your default room.")
    house = s.DictField(required=False, allow_null=True, help_text="House rules, where they differ from the format's.")
    players = s.IntegerField(
        required=False, allow_null=True, min_value=2, max_value=20, help_text="Default: the room's, or 2."
    )
    kind = _choice(KINDS, "`hand` plays one whole hand, whatever the size.")
    street = s.IntegerField(required=False, allow_null=True, min_value=0, max_value=20, help_text="0 is the opening.")
    seat = _choice(Seat.values, "Among the players whose boards are open.")
    facing_fantasy = s.BooleanField(required=False, allow_null=True, help_text="One opponent is in Fantasyland.")
    sees_boards = s.BooleanField(required=False, help_text="Set Fantasyland against finished boards, not blind.")
    theme = _choice(THEMES)
    closeness = _choice(dict(CLOSENESS_CHOICES), "As a library's filter.")
    misses = s.BooleanField(required=False, help_text="Only hands that you missed and have not put right.")
    saved = s.BooleanField(required=False, help_text="Only hands saved from solves and Trainer reviews.")
    fault = _choice(FAULTS, "Fresh hands in which this fault is tempting or, with `misses`, your own of it.")
    review = s.IntegerField(required=False, min_value=1, max_value=LARGEST_ID, help_text="Only this one of `reviews/`.")
    size = s.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=MOST_HANDS, help_text="Default: until you finish it."
    )
    clock = s.IntegerField(
        required=False, allow_null=True, min_value=SHORTEST_CLOCK, max_value=LONGEST_CLOCK, help_text="Seconds a hand."
    )


class NewAnswerSerializer(s.Serializer):
    board = _board()
    number = s.IntegerField(
        required=False, min_value=1, max_value=LARGEST_NUMBER, help_text="The question's; it makes a retry safe."
    )
    seconds = s.FloatField(required=False, min_value=0, max_value=LONGEST_THOUGHT, help_text="Time taken.")
    client_id = s.CharField(required=False, max_length=64, help_text="Your own name for it; a repeat counts once.")
    answered_at = s.DateTimeField(required=False, help_text="When it was set. Assigned work goes by the server's time.")


class SampleAnswerSerializer(s.Serializer):
    board = _board()


class AnswerFilterSerializer(s.Serializer):
    misses = s.BooleanField(required=False)
    fault = _choice(FAULTS)


class SavedSolveSerializer(s.Serializer):
    solve = s.IntegerField(min_value=1, max_value=LARGEST_ID)


class RoutineSerializer(StrictSerializer):
    hands = s.IntegerField(min_value=FEWEST_DAILY_HANDS, max_value=MOST_HANDS)
    library = s.CharField(allow_null=True, default=None, max_length=80, help_text="Null deals from your room.")


class PinSerializer(StrictSerializer):
    topic = s.ChoiceField(list(daily.TOPICS), allow_blank=True, allow_null=True, help_text="Empty takes the pin out.")


class PinnedTopicSerializer(s.Serializer):
    topic = s.CharField(allow_blank=True)
    until = s.DateField(source="pinned_until", allow_null=True)
    topics = s.DictField(
        source="topic_names", child=s.CharField(), help_text="Those that can be pinned, with their names."
    )


class MarkedBoardsSerializer(s.Serializer):
    """`board` and `opponents` with a street after each card, where that is known."""

    board = s.CharField()
    opponents = s.ListField(child=s.CharField())


class DrillPositionSerializer(s.Serializer):
    format = s.CharField()
    house = s.DictField()
    stack = s.FloatField(allow_null=True)
    stacks = s.ListField(child=s.FloatField(), required=False)
    hand = s.CharField()
    board = s.CharField()
    dead = s.CharField(allow_blank=True)
    opponents = s.ListField(child=s.CharField())
    marked = MarkedBoardsSerializer(required=False)
    reads = s.BooleanField(required=False)


@extend_schema_field(DrillPositionSerializer)
class PositionField(s.JSONField):
    """One that is stored as JSON already."""


class DrillQuestionSerializer(DrillPositionSerializer):
    """Only what a player sees at the table."""

    marked = MarkedBoardsSerializer(source="position.marked")
    rules = s.ListField(
        source="rules_in_words",
        child=s.CharField(),
        help_text="The format's name, then any house rules and stack, in words.",
    )
    number = s.IntegerField()
    reason = s.CharField(help_text="`new`, `review`, `retry`, or `again` for a miss of this session.")
    why = s.CharField(allow_blank=True, help_text="Why the hand is back.")

    def get_fields(self) -> dict[str, s.Field]:
        fields = super().get_fields()
        for name in DrillPositionSerializer().fields.keys() - {"marked"}:
            fields[name].source = f"shown.{name}"
        return fields


class DrillSerializer(s.Serializer):
    id = s.IntegerField(source="session.pk")
    kind = s.CharField(source="session.kind")
    title = s.CharField(source="session.title")
    clock = s.IntegerField(source="session.clock", allow_null=True)
    total = s.IntegerField(allow_null=True, help_text="It grows by one with each miss; null if the drill is endless.")
    whole_hand = s.BooleanField(source="is_whole_hand", help_text="Its questions are the streets of one hand.")
    answered = s.IntegerField()
    marks = s.ListField(child=s.ChoiceField(GRADE_CHOICES), help_text="The latest grades, oldest first.")
    unsure = s.ListField(child=s.IntegerField(), help_text="The places in `marks` that are too close to call.")
    finished = s.BooleanField(source="is_finished")
    question = DrillQuestionSerializer(allow_null=True)


class DrillSummarySerializer(s.Serializer):
    hands = s.IntegerField()
    loss = s.FloatField(allow_null=True, help_text="Points lost per decision.")
    seconds = s.FloatField(allow_null=True)
    late = s.IntegerField()
    unsure = s.IntegerField(help_text="Too close to call. They are in neither `misses` nor `grades`.")
    provisional = s.IntegerField()
    misses = s.IntegerField()
    grades = s.DictField(child=s.IntegerField())


class DrillShowdownSerializer(s.Serializer):
    board = s.CharField()
    fouled = s.BooleanField(allow_null=True)
    royalties = s.IntegerField(allow_null=True)
    next_fantasy = s.IntegerField(allow_null=True)
    points = s.FloatField()


class DrillDetailSerializer(DrillSerializer):
    summary = DrillSummarySerializer()
    showdown = DrillShowdownSerializer(many=True, allow_null=True, help_text="Of a whole hand, your seat first.")


@extend_schema_field(DrillDetailSerializer)
class DrawnDrillField(s.JSONField):
    """One that `payloads.detail_payload` has drawn."""


class DrillListedSerializer(s.Serializer):
    id = s.IntegerField()
    kind = s.CharField()
    title = s.CharField()
    created_at = s.DateTimeField()
    finished_at = s.DateTimeField(allow_null=True)


class DrillAnswerSerializer(GradeSerializer):
    id = s.IntegerField()
    client_id = s.CharField(allow_blank=True)
    drill = s.IntegerField(source="question.session_id")
    number = s.IntegerField(source="question.number")
    again = s.BooleanField(source="question.is_again", help_text="A miss come back, which the summary leaves out.")
    is_retry = s.BooleanField()
    late = s.BooleanField()
    seconds = s.FloatField(allow_null=True)
    note = s.CharField(source="question.note", allow_blank=True)
    position = PositionField(source="request")
    created_at = s.DateTimeField()


class GradedSerializer(DrillAnswerSerializer):
    question = DrillQuestionSerializer(allow_null=True, help_text="The next one; null when the drill is over.")
    session = DrillSerializer()
    html = s.DictField(child=s.CharField(allow_blank=True), required=False, help_text="With `?html=1`.")


class SampleSerializer(s.Serializer):
    token = s.CharField()
    question = DrillQuestionSerializer()


class FiguresSerializer(s.Serializer):
    decisions = s.IntegerField()
    loss = s.FloatField(help_text="Points lost per decision.")
    loss_ci95 = s.FloatField()
    accuracy = s.FloatField(help_text="The share graded best or good.")


class HeadlineSerializer(FiguresSerializer):
    change = s.FloatField(allow_null=True, help_text="On the decisions before; null unless it is beyond noise.")


class GroupFiguresSerializer(FiguresSerializer):
    key = s.CharField()
    label = s.CharField()  # type: ignore[assignment]


class ChartPointSerializer(s.Serializer):
    day = s.DateField()
    decisions = s.IntegerField()
    loss = s.FloatField()


class CalendarDaySerializer(s.Serializer):
    day = s.DateField()
    answers = s.IntegerField()


class LevelFigureSerializer(s.Serializer):
    loss = s.FloatField(help_text="Points given up per hand, to each opponent, at a real table.")
    ci95 = s.FloatField()


class LevelStreetSerializer(LevelFigureSerializer):
    street = s.IntegerField()
    title = s.CharField()
    decisions = s.IntegerField()


class LevelFaultSerializer(s.Serializer):
    fault = s.CharField()
    title = s.CharField()
    loss = s.FloatField(help_text="Its part of the level.")


class LevelSerializer(LevelFigureSerializer):
    band = s.CharField(help_text=", ".join(band.name for band in BANDS.values()))
    decisions = s.IntegerField()
    streets = LevelStreetSerializer(many=True)
    faults = LevelFaultSerializer(many=True)


class OwnLevelSerializer(LevelSerializer):
    change = s.FloatField(allow_null=True, help_text="The last 30 days on the 30 before; null unless beyond doubt.")
    real_money = s.FloatField(help_text="The level of real-money players.")


class LevelPointSerializer(LevelFigureSerializer):
    day = s.DateField()


class LevelStandingSerializer(s.Serializer):
    level = OwnLevelSerializer(allow_null=True)
    decisions_needed = s.IntegerField(help_text="Before there is a level.")
    still_counting = s.IntegerField(help_text="Earlier decisions that a worker has yet to add to the level.")


class LevelTestSerializer(s.Serializer):
    hands = s.IntegerField()
    day = s.DateField(help_text="From which it can be taken.")
    is_due = s.BooleanField()
    is_first = s.BooleanField()
    drill = s.IntegerField(allow_null=True, help_text="If it has begun.")


class LeakExampleSerializer(s.Serializer):
    answer = s.IntegerField(allow_null=True, help_text="Null for a decision in a played hand.")
    url = s.CharField(help_text="Of its page.")
    hand = s.CharField()
    loss = s.FloatField()
    text = s.CharField()


class LeakStretchSerializer(s.Serializer):
    day = s.DateField(help_text="Its last.")
    rate = s.FloatField()


class LeakSerializer(s.Serializer):
    fault = s.CharField()
    rate = s.FloatField(help_text="Points lost to it in 100 decisions, over the later half of them.")
    change = s.FloatField(allow_null=True, help_text="In `rate`, on the earlier half; null unless it is beyond noise.")
    trend = LeakStretchSerializer(many=True)
    examples = LeakExampleSerializer(many=True, help_text="The costliest. A coach is given none.")
    title = s.CharField()
    misses = s.IntegerField()
    in_drills = s.IntegerField(help_text="Of those. The others were in played hands.")
    loss = s.FloatField(allow_null=True, help_text="Its part of the level.")
    decisions = s.IntegerField(help_text="That it was counted over.")
    cost = s.FloatField(help_text="Points lost in all.")
    row_points = s.FloatField()
    royalty_net = s.FloatField()
    fantasy_net = s.FloatField()


class ProgressSerializer(LevelStandingSerializer):
    level_chart = LevelPointSerializer(many=True, help_text="The level as it stood on some of the days of play.")
    today = s.DateField()
    streak = s.IntegerField()
    answers = s.IntegerField()
    decisions = s.IntegerField(help_text="First tries, in all.")
    recent = s.IntegerField(help_text="The answers to new hands behind the headline, chart, grades and groups.")
    headline = HeadlineSerializer(allow_null=True)
    chart = ChartPointSerializer(many=True)
    calendar = CalendarDaySerializer(many=True)
    grades = s.DictField(child=s.IntegerField())
    themes = GroupFiguresSerializer(many=True)
    stages = GroupFiguresSerializer(many=True)
    formats = GroupFiguresSerializer(many=True)
    streets = GroupFiguresSerializer(many=True)
    seats = GroupFiguresSerializer(many=True)
    tables = GroupFiguresSerializer(many=True, help_text="By the number of players.")
    opponents = GroupFiguresSerializer(many=True, help_text="With and without one in Fantasyland.")
    rooms = GroupFiguresSerializer(many=True, help_text="By the rules that each hand was played under.")
    misses = s.IntegerField(help_text="Hands that were missed and have not been put right.")
    leaks = LeakSerializer(many=True)


class TodaySerializer(LevelStandingSerializer):
    test = LevelTestSerializer(allow_null=True, help_text="Null in a room that has no streets.")
    day = s.DateField()
    streak = s.IntegerField()
    hands = s.IntegerField()
    due = s.IntegerField()
    reviews = s.IntegerField(help_text="How many of the session's hands are reviews.")
    room = s.CharField(help_text="The name of the game that it deals.")
    topic = s.CharField(allow_blank=True, help_text="See `today/topic/`.")
    headline = HeadlineSerializer(allow_null=True)
    drill = DrawnDrillField(allow_null=True)


class DrillReviewSerializer(s.Serializer):
    id = s.IntegerField()
    position = PositionField(source="spot.request")
    origin = s.CharField()
    due = s.DateField()
    missed = s.BooleanField()
    why = s.SerializerMethodField()

    def get_why(self, review: Review) -> str:
        return reviews.why_back(review, self.context["today"])
