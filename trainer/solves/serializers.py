"""The API's shapes. The solver reads requests and writes results itself; those classes only describe them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from solver.game.formats import FORMATS
from solver.request import EFFORTS, MOST_ROLLOUTS
from trainer.solves.models import Solve


def _measured() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True)


class SolveRequestSerializer(serializers.Serializer):
    hand = serializers.CharField(help_text="The cards to place, such as `As Ah Kd 7c 2s`.")
    format = serializers.ChoiceField(list(FORMATS), required=False)
    house = serializers.DictField(required=False, help_text="House rules, where they differ from the format's.")
    stack = serializers.FloatField(required=False, allow_null=True, help_text="The effective stack, in points.")
    board = serializers.CharField(required=False, allow_blank=True, help_text="`top / middle / bottom`")
    dead = serializers.CharField(required=False, allow_blank=True)
    opponents = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Boards, `//` if empty, or `fantasy:14`."
    )
    effort = serializers.ChoiceField(EFFORTS, required=False)
    only = serializers.ListField(
        child=serializers.CharField(), required=False, allow_null=True, help_text="Judge just these boards."
    )
    rollouts = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MOST_ROLLOUTS)
    top = serializers.IntegerField(required=False, allow_null=True, min_value=1)
    seed = serializers.IntegerField(required=False)


class SolvedCandidateSerializer(serializers.Serializer):
    board = serializers.CharField()
    discard = serializers.CharField(allow_blank=True)
    method = serializers.ChoiceField(["rollouts", "exact", "estimate"])
    rollouts = serializers.IntegerField()
    ev = serializers.FloatField()
    ci95 = _measured()
    row_points = _measured()
    royalty_net = _measured()
    fantasy_net = _measured()
    stack_adjustment = _measured()
    foul_rate = _measured()
    fantasy_rate = _measured()
    loss = serializers.FloatField()
    loss_ci95 = _measured()
    tied = serializers.BooleanField(allow_null=True)
    same_as = serializers.CharField(allow_null=True, help_text="An earlier board that differs only by suits.")


class SolveResultSerializer(serializers.Serializer):
    request = SolveRequestSerializer()
    kind = serializers.CharField()
    candidates = SolvedCandidateSerializer(many=True)
    rollouts = serializers.IntegerField()
    seconds = serializers.FloatField()
    engine = serializers.CharField()
    notes = serializers.ListField(child=serializers.CharField())


@extend_schema_field(SolveRequestSerializer)
class RequestField(serializers.JSONField):
    pass


@extend_schema_field(SolveResultSerializer)
class ResultField(serializers.JSONField):
    pass


class SolveSummarySerializer(serializers.ModelSerializer):
    request = RequestField(read_only=True)

    class Meta:
        model = Solve
        fields: Any = [
            *("id", "status", "progress", "request", "origin", "charged", "refunded"),
            *("created_at", "started_at", "finished_at"),
        ]
        read_only_fields = fields


class SolveSerializer(SolveSummarySerializer):
    # Not "error", which in a reply always means that the request itself was refused.
    failure = serializers.CharField(source="error", read_only=True, help_text="Why the solve failed, if it did.")
    result = ResultField(read_only=True, allow_null=True)

    class Meta(SolveSummarySerializer.Meta):
        fields = [*SolveSummarySerializer.Meta.fields, "failure", "result"]
