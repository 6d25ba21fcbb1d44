from typing import Any

from rest_framework import serializers

from trainer.analysis.serializers import RequestField, ResultField
from trainer.solves.models import Solve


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
    result = ResultField(source="figures", read_only=True, allow_null=True)

    class Meta(SolveSummarySerializer.Meta):
        fields = [*SolveSummarySerializer.Meta.fields, "failure", "result"]
