"""The OpenAPI schema of a route, with the shared error shape added."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class BadLineSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    message = serializers.CharField()


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Stable, for programs: for instance `duplicate_card`.")
    message = serializers.CharField(help_text="A sentence for a person.")
    field = serializers.CharField(required=False, help_text="The field at fault, where there is one.")
    required_plan = serializers.CharField(required=False, allow_null=True, help_text="With 402: a plan that covers it.")
    renews_at = serializers.DateTimeField(required=False, allow_null=True, help_text="With 402: when solves renew.")
    retry_after = serializers.IntegerField(required=False, help_text="With 429 and 503: the seconds to wait.")
    lines = BadLineSerializer(many=True, required=False, help_text="The bad lines of a hand list.")


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


class Schema(AutoSchema):
    def _map_serializer_field(self, field: Any, *args: Any, **kwargs: Any) -> Any:
        schema = super()._map_serializer_field(field, *args, **kwargs)
        # drf-spectacular drops allow_null from a serializer that is a list's child.
        if isinstance(field, serializers.ListField) and field.child.allow_null and "$ref" in schema["items"]:
            schema["items"] = self._map_serializer_field(field.child, *args, **kwargs)
        return schema

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            error = self.resolve_serializer(ErrorSerializer, "response").ref
            for status, meaning in (("4XX", "The request was refused"), ("503", "It cannot be done just now")):
                operation["responses"][status] = {
                    "description": f"{meaning}; the message says why.",
                    "content": {"application/json": {"schema": error}},
                }
        return operation
