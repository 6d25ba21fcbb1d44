from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from solver.game.fields import read_object
from trainer.accounts.request import signed_in
from trainer.core.idempotency import IDEMPOTENCY_KEY, idempotent
from trainer.core.parsers import validated
from trainer.drills.api import SETTLED
from trainer.hands.api import NUMBER
from trainer.tables import services
from trainer.tables.models import Hand, Table
from trainer.tables.serializers import (
    NewTableSerializer,
    TableHandSerializer,
    TablePlacementSerializer,
    TableSerializer,
    TableStateSerializer,
)


def _state(hand: Hand, code: int = status.HTTP_200_OK) -> Response:
    return Response(TableStateSerializer(hand).data, code)


class TableViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """Your Trainer tables."""

    queryset = Table.objects.none()
    serializer_class = TableSerializer
    lookup_value_regex = NUMBER

    def get_queryset(self) -> QuerySet[Table]:
        return signed_in(self.request).tables.all()

    @extend_schema(
        request=NewTableSerializer,
        parameters=[IDEMPOTENCY_KEY],
        responses={201: TableStateSerializer},
        examples=[OpenApiExample("Three-handed", {"format": "pineapple", "bots": 2}, request_only=True)],
    )
    @idempotent
    def create(self, request: Request) -> Response:
        """Sit down against bots. The reply has the first question."""
        given = read_object(request.data, tuple(NewTableSerializer().fields), "A table request")
        table = (services.open_in_room if "room" in given else services.open_table)(user=signed_in(request), **given)
        return _state(table.latest_hand(), status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete the table and its hands."""
        services.delete_table(table=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(parameters=[SETTLED], responses={200: TableStateSerializer, 204: None})
    def retrieve(self, request: Request, pk: str) -> Response:
        """The table as it stands."""
        hand = self.get_object().latest_hand()
        if request.query_params.get("settled") in ("1", "true") and (last := hand.last_set()) and last.provisional:
            return Response(status=status.HTTP_204_NO_CONTENT)
        return _state(hand)

    @extend_schema(request=TablePlacementSerializer, responses={201: TableStateSerializer})
    @action(detail=True, methods=["post"])
    def placements(self, request: Request, pk: str) -> Response:
        """Set your cards. The reply has a verdict, and the next question or the showdown."""
        table = self.get_object()
        placement = validated(TablePlacementSerializer, request.data)
        return _state(services.place(table=table, **placement), status.HTTP_201_CREATED)


@extend_schema(parameters=[OpenApiParameter("table_id", int, OpenApiParameter.PATH)])
class HandViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """The finished hands of one of your tables, newest first. Their reviews are under `hands/`."""

    queryset = Hand.objects.none()
    serializer_class = TableHandSerializer

    def get_table(self) -> Table:
        return get_object_or_404(signed_in(self.request).tables, pk=self.kwargs["table_id"])

    def get_queryset(self) -> QuerySet[Hand]:
        return self.get_table().finished_hands()

    @extend_schema(request=None, responses={200: TableStateSerializer, 201: TableStateSerializer})
    def create(self, request: Request, table_id: str) -> Response:
        """Deal the next hand. While one is in play, the reply is 200 with that one."""
        hand, is_new = services.deal_next(table=self.get_table())
        return _state(hand, status.HTTP_201_CREATED if is_new else status.HTTP_200_OK)
