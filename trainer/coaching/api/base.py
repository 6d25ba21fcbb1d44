from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from trainer.accounts.models import User
from trainer.accounts.request import signed_in


@extend_schema(tags=["coaching"])
class CoachingAPIView(GenericAPIView):
    @property
    def user(self) -> User:
        return signed_in(self.request)

    def reply(self, shape: type[Serializer], value: Any, status: int = 200) -> Response:
        return Response(shape(value, context={"request": self.request}).data, status=status)

    def page_of(self, rows: Any) -> list[Any]:
        return list(self.paginate_queryset(rows) or [])

    def reply_page(self, shape: type[Serializer], page: list[Any], **context: Any) -> Response:
        return self.get_paginated_response(shape(page, many=True, context={"request": self.request, **context}).data)
