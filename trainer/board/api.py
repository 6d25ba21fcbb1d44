from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, extend_schema, extend_schema_field
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from solver.game.fields import read_object, read_text
from solver.game.position import POSITION_FIELDS, Position
from solver.request import parse_position
from solver.study.grading import Grade, Verdict
from trainer.accounts.links import absolute_url
from trainer.accounts.request import signed_in
from trainer.analysis.serializers import CandidateField, RequestField, SolveRequestSerializer
from trainer.board import services, sharing, text
from trainer.board.figures import figures_for
from trainer.board.models import Link
from trainer.core.parsers import validated
from trainer.tables.serializers import TableStateSerializer

_OPENING = {"hand": "Qs Qh 9d 5c 3h"}
_SET = "Qs Qh / 5c 3h / 9d"
_TOKEN = OpenApiParameter("token", str, OpenApiParameter.PATH)


class BoardPositionSerializer(SolveRequestSerializer):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {name: field for name, field in fields.items() if name in (*POSITION_FIELDS, *self.also)}

    also: tuple[str, ...] = ()


class NextStreetSerializer(BoardPositionSerializer):
    also = ("set", "draw")
    set = serializers.CharField(help_text="Your whole board after this turn.")
    draw = serializers.CharField(required=False, allow_blank=True, help_text="Cards to draw; the rest are random.")


class SharedSerializer(serializers.Serializer):
    positions = serializers.SerializerMethodField(help_text="One, or a hand's decisions in order.")
    text = serializers.SerializerMethodField(help_text="The first position, for a chat.")

    @extend_schema_field(serializers.ListField(child=RequestField()))
    def get_positions(self, link: Link) -> list[dict[str, Any]]:
        return [step.position.to_json() for step in link.steps.all()]

    def get_text(self, link: Link) -> str:
        return text.as_text(link.first_position)


class LinkSerializer(SharedSerializer):
    id = serializers.IntegerField()
    token = serializers.CharField()
    url = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()

    def get_url(self, link: Link) -> str:
        return absolute_url(link.get_absolute_url(), self.context["request"])


class SharedSetSerializer(serializers.Serializer):
    set = serializers.CharField(help_text="The whole board after the turn.")
    step = serializers.IntegerField(default=1, help_text="Which of the link's positions, from 1.")


class SharedVerdictSerializer(serializers.Serializer):
    grade = serializers.ChoiceField([grade.value for grade in Grade])
    sure = serializers.BooleanField(help_text="False where the figures cannot say whether the set is a miss.")
    loss = serializers.FloatField()
    yours = CandidateField()
    best = CandidateField()
    text = serializers.SerializerMethodField(help_text="The reason.")

    def get_text(self, verdict: Verdict) -> str:
        return str(self.context["diagnosis"].text)


def _position(request: Request, *also: str) -> tuple[Position, dict[str, Any]]:
    given = read_object(request.data, (*POSITION_FIELDS, *also), "A position")
    return parse_position(given), given


@extend_schema(tags=["board"])
class BoardViewSet(viewsets.ViewSet):
    @extend_schema(
        request=NextStreetSerializer,
        responses=BoardPositionSerializer,
        examples=[OpenApiExample("Queens", _OPENING | {"set": _SET, "draw": "Ah"}, request_only=True)],
    )
    @action(detail=False, methods=["post"])
    def next(self, request: Request) -> Response:
        """Your position a street on. Opponents take their turns on random cards. It spends nothing."""
        position, given = _position(request, "set", "draw")
        board = position.parse_placement(read_text(given.get("set", ""), "set"), "set")
        draw = read_text(given.get("draw", ""), "draw")
        return Response(
            services.next_street(user=signed_in(request), position=position, board=board, draw=draw).to_json()
        )

    @extend_schema(
        request=BoardPositionSerializer,
        responses={201: TableStateSerializer},
        examples=[OpenApiExample("Queens", _OPENING, request_only=True)],
    )
    @action(detail=False, methods=["post"])
    def play(self, request: Request) -> Response:
        """Open a Trainer table whose first hand has reached this position."""
        table = services.play_out(user=signed_in(request), position=_position(request)[0])
        return Response(TableStateSerializer(table.latest_hand()).data, status.HTTP_201_CREATED)


@extend_schema(tags=["board"])
class LinkViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your public links."""

    queryset = Link.objects.none()
    serializer_class = LinkSerializer
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[Link]:
        return sharing.links_of(signed_in(self.request))

    @extend_schema(
        request=BoardPositionSerializer,
        responses={201: LinkSerializer},
        examples=[OpenApiExample("Queens", _OPENING, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Share a position, with the best figures that you have for it. Sharing it again gives the same link."""
        user = signed_in(request)
        link = sharing.share_position(user=user, figures=figures_for(user, _position(request)[0]))
        return Response(self.get_serializer(link).data, status.HTTP_201_CREATED)

    def destroy(self, request: Request, pk: str) -> Response:
        """Revoke a link."""
        sharing.revoke(link=self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(tags=["board"])
class HandLinkView(APIView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Share a hand: each of your decisions in turn, with no names. Deleting the hand revokes the link."""
        link = sharing.share_hand(hand=get_object_or_404(signed_in(request).hands, pk=id))
        return Response(LinkSerializer(link, context={"request": request}).data, status.HTTP_201_CREATED)


@extend_schema(tags=["board"])
class SharedViewSet(viewsets.ViewSet):
    """What a link opens to anyone who has it."""

    permission_classes = [AllowAny]
    lookup_field = "token"

    @extend_schema(responses=SharedSerializer, parameters=[_TOKEN])
    def retrieve(self, request: Request, token: str) -> Response:
        """The positions, with no figures."""
        return Response(SharedSerializer(sharing.find(token)).data)

    @extend_schema(
        request=SharedSetSerializer,
        responses=SharedVerdictSerializer,
        parameters=[_TOKEN],
        examples=[OpenApiExample("Queens", {"set": _SET}, request_only=True)],
    )
    @action(detail=True, methods=["post"])
    def answers(self, request: Request, token: str) -> Response:
        """Grade a set. Nothing is stored or queued."""
        link, sent = sharing.find(token), validated(SharedSetSerializer, request.data)
        step = sharing.step_of(link, sent["step"])
        verdict, diagnosis = sharing.answer(request, step, sent["set"])
        return Response(SharedVerdictSerializer(verdict, context={"diagnosis": diagnosis}).data)
