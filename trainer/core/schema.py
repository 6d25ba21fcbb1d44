"""The OpenAPI schema of a route, with the shared error shape added."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Stable, for programs: for instance `duplicate_card`.")
    message = serializers.CharField(help_text="A sentence for a person.")
    field = serializers.CharField(required=False, help_text="The field at fault, where there is one.")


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
            operation["responses"]["4XX"] = {
                "description": "The request was refused; the message says why.",
                "content": {"application/json": {"schema": error}},
            }
        return operation
