from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from solver.game.fields import read_object
from solver.game.formats import FORMATS
from solver.game.histories.stakes import LONGEST_CURRENCY
from trainer.accounts.request import signed_in
from trainer.core.parsers import validated
from trainer.rooms import selectors, services
from trainer.rooms.models import LONGEST_NAME, Room
from trainer.rooms.presets import PRESETS


class RoomFieldsSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NAME)
    format = serializers.ChoiceField(list(FORMATS), required=False)
    house = serializers.DictField(required=False, help_text="House rules, where they differ from the format's.")
    players = serializers.IntegerField(required=False)
    stacks = serializers.ListField(
        child=serializers.FloatField(),
        required=False,
        allow_null=True,
        help_text="Table stakes: one for everyone, or one for each player, your own first.",
    )
    button_stays = serializers.BooleanField(required=False, help_text="While anyone is in Fantasyland.")
    point_value = serializers.FloatField(required=False, allow_null=True, help_text="In `currency`.")
    currency = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_CURRENCY)
    rake = serializers.FloatField(required=False, help_text="Per cent of what a player wins in a hand.")


class RoomSerializer(RoomFieldsSerializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null for plain Pineapple, where no room is chosen.")
    rules = serializers.ListField(source="describe", child=serializers.CharField(), help_text="In a player's words.")
    fantasy_values = serializers.DictField(source="rules.prices", child=serializers.FloatField())
    is_default = serializers.BooleanField(default=True)
    is_mine = serializers.SerializerMethodField(help_text="False for a room that a coach shares.")

    def get_is_mine(self, room: Room) -> bool:
        return bool(room.owner_id == self.context["request"].user.pk)


class RoomPresetSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    summary = serializers.CharField()
    format = serializers.CharField()
    house = serializers.DictField()


class DefaultRoomSerializer(serializers.Serializer):
    room = serializers.IntegerField(allow_null=True, min_value=1, max_value=2**31, help_text="Null: plain Pineapple.")


def _given(request: Request) -> dict[str, Any]:
    given = read_object(request.data, services.FIELDS, "A room")
    return {name: None for name in ("stacks", "point_value") if name in request.data} | given  # null lifts them


class RoomViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your rooms, and those that a coach shares with you."""

    queryset = Room.objects.none()
    serializer_class = RoomSerializer
    lookup_value_regex = "[0-9]{1,9}"

    def get_queryset(self) -> QuerySet[Room]:
        return selectors.rooms_of(self.request.user)

    def _own(self, pk: str) -> Room:
        return get_object_or_404(Room, pk=pk, owner=self.request.user)

    def _reply(self, room: Room, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=room.pk)).data, code)

    @extend_schema(
        request=RoomFieldsSerializer,
        responses={201: RoomSerializer},
        examples=[OpenApiExample("A club", {"name": "Friday", "format": "ultimate", "players": 3}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Save a room. Your first becomes your default."""
        return self._reply(services.create_room(user=signed_in(request), **_given(request)), status.HTTP_201_CREATED)

    @extend_schema(request=RoomFieldsSerializer, responses=RoomSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change a room. No past result changes with it."""
        return self._reply(services.edit_room(room=self._own(pk), **_given(request)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a room. What was played in it is kept."""
        self._own(pk).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(responses=RoomPresetSerializer(many=True))
    @action(detail=False, pagination_class=None)
    def presets(self, request: Request) -> Response:
        """Rooms to start from. Check one against your club's own chart."""
        return Response(RoomPresetSerializer(PRESETS.values(), many=True).data)

    @extend_schema(responses=RoomSerializer)
    @action(detail=False)
    def default(self, request: Request) -> Response:
        """The room that pages start from, and that Today deals in."""
        return Response(self.get_serializer(selectors.current_room(request.user)).data)

    @extend_schema(request=DefaultRoomSerializer, responses=RoomSerializer)
    @default.mapping.put
    def choose(self, request: Request) -> Response:
        """Choose your default room."""
        user, chosen = signed_in(request), validated(DefaultRoomSerializer, request.data)["room"]
        services.choose_room(user=user, room=selectors.find_room(user, chosen) if chosen else None)
        return Response(self.get_serializer(selectors.current_room(user)).data)
