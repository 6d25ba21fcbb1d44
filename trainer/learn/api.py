from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from solver.game.position import POSITION_FIELDS
from solver.game.rules import default_rules
from solver.playbook.classes import OpeningClass, parse_class
from solver.playbook.playbook import PLAYBOOK_FORMATS, shipped_playbook
from solver.playbook.primer import shipped_primer
from solver.request import parse_position
from trainer.accounts.models import User
from trainer.accounts.request import signed_in
from trainer.core import ratelimit
from trainer.core.parsers import validated
from trainer.drills.payloads import session_payload
from trainer.drills.serializers import DrillSerializer
from trainer.learn import checks, course, drilling, exploring, serializers
from trainer.learn.fouls import foul_warning
from trainer.learn.lessons import LESSONS
from trainer.learn.models import RuleCheck

_QUEENS = [OpenApiExample("Queens facing an ace", {"holding": "QQ", "seat": 2, "facing_top": "A"}, request_only=True)]


def _class_of(request: Request) -> OpeningClass:
    return parse_class(cast(dict[str, Any], request.data))


class ExploreView(APIView):
    @extend_schema(
        request=serializers.OpeningClassSerializer, responses=serializers.ExplorationSerializer, examples=_QUEENS
    )
    def post(self, request: Request) -> Response:
        """Learn a few rules for a class of openings, from the network's estimates. It spends no solve."""
        return Response(exploring.explore(who=request, of=_class_of(request)))


class ClassDrillView(APIView):
    @extend_schema(request=serializers.OpeningClassSerializer, responses={201: DrillSerializer}, examples=_QUEENS)
    def post(self, request: Request) -> Response:
        """Start a drill of a class, or resume an unfinished one. Each answer's `note` names the rule."""
        session = drilling.start(user=signed_in(request), of=_class_of(request), by_playbook=False)
        return Response(session_payload(session), status.HTTP_201_CREATED)


class RuleCheckViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    """Your checks of a class's rules by rollouts."""

    queryset = RuleCheck.objects.none()
    serializer_class = serializers.RuleCheckSerializer
    lookup_value_regex = "[0-9]{1,18}"

    def get_queryset(self) -> QuerySet[RuleCheck]:
        return RuleCheck.objects.filter(owner=signed_in(self.request))

    @extend_schema(
        request=serializers.OpeningClassSerializer,
        responses={200: serializer_class, 202: serializer_class},
        examples=_QUEENS,
        description=f"Have the workers check a class's rules, for {checks.PRICE} solves. Asking again costs nothing.",
    )
    def create(self, request: Request) -> Response:
        check = checks.start(user=signed_in(request), of=_class_of(request))
        return Response(
            self.get_serializer(check).data, status.HTTP_200_OK if check.measured else status.HTTP_202_ACCEPTED
        )


class PlaybookView(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(responses=serializers.PlaybookSerializer)
    def get(self, request: Request, key: str) -> Response:
        """A format's playbook: rules that set every opening of the first seat."""
        if key not in PLAYBOOK_FORMATS:
            raise Http404
        exploring.require_plan(request.user, default_rules(key))
        return Response(shipped_playbook(key).to_json())


class PrimerView(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(responses=serializers.PrimerSerializer)
    def get(self, request: Request, key: str) -> Response:
        """A format's principles at each kind of table, and its chart for the later streets."""
        if key not in PLAYBOOK_FORMATS:
            raise Http404
        exploring.require_plan(request.user, default_rules(key))
        return Response(shipped_primer(key))


class LessonsView(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(responses=serializers.LessonSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The lessons of the course, in order."""
        done = course.finished(request)
        lessons = [vars(lesson) | {"finished": slug in done} for slug, lesson in LESSONS.items()]
        return Response(serializers.LessonSerializer(lessons, many=True).data)


class LessonAnswerView(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(request=serializers.LessonAnswerSerializer, responses=serializers.MarkSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Answer a step. A right answer to the last one finishes the lesson."""
        given = validated(serializers.LessonAnswerSerializer, request.data)
        lesson, step = course.find_step(slug, given["step"])
        user = request.user if isinstance(request.user, User) else None
        (ratelimit.ANSWERS if user else ratelimit.VISITOR_ANSWERS).check(request)
        mark = course.mark(step, given["answer"])
        if mark.right and step is lesson.steps[-1]:
            course.finish(lesson=lesson, user=user, session=request.session)
        return Response(serializers.MarkSerializer(vars(mark) | {"answer": step.answer}).data)


class FoulCheckView(APIView):
    permission_classes = (AllowAny,)

    @extend_schema(request=serializers.FoulCheckSerializer, responses=serializers.FoulWarningSerializer)
    def post(self, request: Request) -> Response:
        """Whether a set is certain to foul, where another is not."""
        given = validated(serializers.FoulCheckSerializer, request.data)
        ratelimit.FOUL_CHECKS.check(request)
        fields = {name: value for name, value in given["position"].items() if name in POSITION_FIELDS and value}
        position = parse_position(fields)
        return Response({"warning": foul_warning(position, position.parse_placement(given["set"], "set"))})
