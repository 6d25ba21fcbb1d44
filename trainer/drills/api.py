"""The REST routes for drills, answers, Today, reviews and progress."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from trainer.accounts.request import signed_in
from trainer.core import ratelimit
from trainer.core.errors import Conflict
from trainer.core.parsers import validated
from trainer.core.replies import drawn
from trainer.drills import (
    answers,
    daily,
    days,
    fragments,
    history,
    level_tests,
    payloads,
    progress,
    reviews,
    sample,
    sessions,
)
from trainer.drills import serializers as shapes
from trainer.drills.filters import Filters
from trainer.drills.models import Answer, DrillSession, Review
from trainer.libraries.selectors import get_library
from trainer.solves.models import Solve

HTML = OpenApiParameter("html", bool, description="Adds the feedback as the drill page draws it.")
SETTLED = OpenApiParameter("settled", bool, description="Answers 204, with no body, while the grade is provisional.")


@extend_schema(tags=["drills"])
class DrillsAPIView(GenericAPIView):
    def paged(self, rows: QuerySet, payload: Callable[[Any], Any]) -> Response:
        return self.get_paginated_response([payload(row) for row in self.paginate_queryset(rows) or []])

    def drill(self, pk: int) -> DrillSession:
        return get_object_or_404(signed_in(self.request).drill_sessions, pk=pk)

    def flag(self, name: str) -> bool:
        return self.request.query_params.get(name) in ("1", "true")

    def read(self, found: QuerySet[Answer]) -> Response:
        if self.flag("settled") and found.filter(provisional=True).exists():
            return Response(status=204)
        answer = get_object_or_404(found.select_related("question__session", "spot__analysis"))
        return self.graded(answers.Graded(answer))

    def graded(self, graded: answers.Graded) -> Response:
        answer = graded.answer
        if not graded.is_new:  # a twin request may have finished the drill since this one read it
            answer.question.session.refresh_from_db()
        session = payloads.session_payload(answer.question.session, graded.place)
        reply = drawn(shapes.DrillAnswerSerializer, answer) | {"question": session["question"], "session": session}
        if self.flag("html"):
            reply["html"] = fragments.for_answer(graded)
        return Response(reply, status=201 if graded.is_new else 200)


class Drills(DrillsAPIView):
    @extend_schema(operation_id="drills_list", responses=shapes.DrillListedSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Your drills, newest first."""
        mine = DrillSession.objects.filter(user=signed_in(request))
        return self.paged(mine, partial(drawn, shapes.DrillListedSerializer))

    @extend_schema(request=shapes.NewDrillSerializer, responses={201: shapes.DrillSerializer})
    def post(self, request: Request) -> Response:
        """Start a drill. It spends no solve."""
        asked = validated(shapes.NewDrillSerializer, request.data)
        size, clock = asked.pop("size", None), asked.pop("clock", None)
        filters = Filters(**{name: value for name, value in asked.items() if value is not None})
        session = sessions.start_custom(user=signed_in(request), filters=filters, size=size, clock=clock)
        return Response(payloads.session_payload(session), status=201)


class Drill(DrillsAPIView):
    @extend_schema(responses=shapes.DrillDetailSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A drill's current question and its summary so far."""
        session = self.drill(pk)
        sessions.deal_more(session=session)
        return Response(payloads.detail_payload(session))


class DrillAnswers(DrillsAPIView):
    @extend_schema(responses=shapes.DrillAnswerSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A drill's answers, in order."""
        given = Answer.objects.filter(question__session=self.drill(pk)).select_related("question").order_by("id")
        return self.paged(given, partial(drawn, shapes.DrillAnswerSerializer))

    @extend_schema(
        request=shapes.NewAnswerSerializer,
        parameters=[HTML],
        responses={201: shapes.GradedSerializer, 200: shapes.GradedSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Grade a set for the current question. A question that was already answered gives its first grade, as 200."""
        ratelimit.ANSWERS.check(request)
        try:
            given = validated(shapes.NewAnswerSerializer, request.data)
        except ValidationError:
            self.drill(pk)  # another's drill is a 404 whatever was sent; `submit` checks that in its first query
            raise
        graded = answers.submit(user=signed_in(request), drill=pk, **given)
        return self.graded(graded)


class DrillFinish(DrillsAPIView):
    @extend_schema(request=None, responses=shapes.DrillDetailSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """End a drill before its last hand."""
        session = self.drill(pk)
        sessions.finish(session=session)
        return Response(payloads.detail_payload(session))


class DrillRetry(DrillsAPIView):
    @extend_schema(request=None, responses={201: shapes.DrillSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start a drill of this one's misses."""
        session = sessions.retry_misses(user=signed_in(request), session=self.drill(pk))
        return Response(payloads.session_payload(session), status=201)


class Answers(DrillsAPIView):
    @extend_schema(
        operation_id="answers_list",
        parameters=[shapes.AnswerFilterSerializer],
        responses=shapes.DrillAnswerSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """Your answers, newest first."""
        found = history.answers_of(signed_in(request), **validated(shapes.AnswerFilterSerializer, request.query_params))
        return self.paged(found.select_related("question"), partial(drawn, shapes.DrillAnswerSerializer))


class OneAnswer(DrillsAPIView):
    @extend_schema(parameters=[HTML, SETTLED], responses={200: shapes.GradedSerializer, 204: None})
    def get(self, request: Request, pk: int) -> Response:
        """One answer. While it is `provisional`, ask again for its final grade."""
        return self.read(Answer.objects.filter(pk=pk, user=signed_in(request)))


class HistoryCsv(DrillsAPIView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponseBase:
        """Every answer, for a spreadsheet."""
        return history.csv_download(signed_in(request))


class HistoryJson(DrillsAPIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> HttpResponseBase:
        """Every answer, with all of its figures."""
        return history.json_download(signed_in(request))


class Today(DrillsAPIView):
    @extend_schema(responses=shapes.TodaySerializer)
    def get(self, request: Request) -> Response:
        """Your streak, the reviews that are due, and the day's drill if it has begun."""
        user = signed_in(request)
        today = payloads.today_payload(user, daily.terms_of(user))
        return Response(drawn(shapes.TodaySerializer, today))

    @extend_schema(request=None, responses=shapes.DrillSerializer)
    def post(self, request: Request) -> Response:
        """Begin the day's drill, or get it if it has begun. One that was ended early is taken up again."""
        return Response(payloads.session_payload(sessions.start_today(user=signed_in(request))))


class TodaySettings(DrillsAPIView):
    @extend_schema(responses=shapes.RoutineSerializer)
    def get(self, request: Request) -> Response:
        """The size of the daily drill, and any library that its new hands come from in place of your room."""
        routine = daily.routine_of(signed_in(request))
        return Response({"hands": routine.hands, "library": routine.library and routine.library.slug})

    @extend_schema(request=shapes.RoutineSerializer, responses=shapes.RoutineSerializer)
    def put(self, request: Request) -> Response:
        """Change them. What is left of the day's drill is dealt again to fit."""
        user, asked = signed_in(request), validated(shapes.RoutineSerializer, request.data)
        library = get_library(user, asked["library"]) if asked["library"] else None
        daily.set_routine(user=user, hands=asked["hands"], library=library)
        return self.get(request)


class TodayTopic(DrillsAPIView):
    @extend_schema(responses=shapes.PinnedTopicSerializer)
    def get(self, request: Request) -> Response:
        """The topic that is pinned, and those that your room offers."""
        return Response(drawn(shapes.PinnedTopicSerializer, daily.terms_of(signed_in(request))))

    @extend_schema(request=shapes.PinSerializer, responses=shapes.PinnedTopicSerializer)
    def put(self, request: Request) -> Response:
        """Take the daily drill's new hands from one topic for a week."""
        daily.pin_topic(user=signed_in(request), topic=validated(shapes.PinSerializer, request.data)["topic"] or "")
        return self.get(request)


class LevelTest(DrillsAPIView):
    @extend_schema(request=None, responses=shapes.DrillSerializer)
    def post(self, request: Request) -> Response:
        """Begin the month's test, or get it if it has begun. `today/` says when it is due."""
        return Response(payloads.session_payload(level_tests.start(user=signed_in(request))))


class Progress(DrillsAPIView):
    @extend_schema(responses=shapes.ProgressSerializer)
    def get(self, request: Request) -> Response:
        """Your level, leaks and accuracy. What too few answers would support is left out."""
        return Response(drawn(shapes.ProgressSerializer, progress.report(signed_in(request), examples=True)))


class Reviews(DrillsAPIView):
    @extend_schema(
        parameters=[OpenApiParameter("saved", bool, description="Only hands saved from solves and Trainer reviews.")],
        responses=shapes.DrillReviewSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """The positions that are to come back, soonest first."""
        user = signed_in(request)
        found = reviews.reviews_of(user, saved=self.flag("saved"))
        shape = shapes.DrillReviewSerializer(context={"today": days.today(user)})
        return self.paged(found.filter(awaited=True), shape.to_representation)

    @extend_schema(request=shapes.SavedSolveSerializer, responses={201: shapes.DrillReviewSerializer})
    def post(self, request: Request) -> Response:
        """Save one of your solves as a drill, due today."""
        user = signed_in(request)
        solve = get_object_or_404(
            Solve.objects.of(user), pk=validated(shapes.SavedSolveSerializer, request.data)["solve"]
        )
        saved = shapes.DrillReviewSerializer(reviews.save_solve(solve=solve), context={"today": days.today(user)})
        return Response(saved.data, status=201)


class OneReview(DrillsAPIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Take a position out of your reviews. Your answers to it stay."""
        reviews.forget(review=get_object_or_404(Review, pk=pk, user=request.user))
        return Response(status=204)


class Sample(DrillsAPIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="sample_deal", responses=shapes.SampleSerializer)
    def get(self, request: Request) -> Response:
        """A hand to try without an account."""
        dealt = sample.deal()
        if dealt is None:
            raise Conflict("no_hands", "The starter library is not loaded on this server.")
        return Response(dealt)


class SampleAnswer(DrillsAPIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[HTML, SETTLED], responses={200: shapes.GradedSerializer, 204: None})
    def get(self, request: Request, token: str) -> Response:
        """The grade again."""
        return self.read(sample.answers_to(token))

    @extend_schema(
        request=shapes.SampleAnswerSerializer,
        parameters=[HTML],
        responses={201: shapes.GradedSerializer, 200: shapes.GradedSerializer},
    )
    def post(self, request: Request, token: str) -> Response:
        """Grade a set for that hand."""
        ratelimit.VISITOR_ANSWERS.check(request)
        graded = sample.submit(token=token, **validated(shapes.SampleAnswerSerializer, request.data))
        return self.graded(graded)
