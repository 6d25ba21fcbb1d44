"""What the site's own scripts call to store hands and upload answers. It is no part of the public API."""

from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from trainer.accounts.request import signed_in
from trainer.core import ratelimit
from trainer.core.errors import Conflict, Refusal
from trainer.core.parsers import validated
from trainer.drills.serializers import LONGEST_THOUGHT
from trainer.learn import course
from trainer.learn.lessons import LESSONS
from trainer.offline import figures, packs, tickets, uploads

MOST_AT_ONCE = 20


class WantedSerializer(s.Serializer):
    ticket = s.CharField()
    places = s.ListField(child=s.IntegerField(min_value=0), max_length=MOST_AT_ONCE)


class WaitingSerializer(s.Serializer):
    client_id = s.CharField(max_length=64)
    ticket = s.CharField()
    place = s.IntegerField(min_value=0)
    again = s.BooleanField()
    retry = s.BooleanField(default=False)
    position = s.DictField(required=False, help_text="As it was shown. An answer kept by 1.1.0 may have none.")
    board = s.CharField(max_length=200)
    seconds = s.FloatField(required=False, min_value=0, max_value=LONGEST_THOUGHT)
    answered_at = s.DateTimeField()


class UploadSerializer(s.Serializer):
    account = s.CharField()
    answers = s.ListField(child=WaitingSerializer(), max_length=MOST_AT_ONCE)
    lessons = s.ListField(child=s.CharField(), max_length=MOST_AT_ONCE, default=list)
    finished = s.ListField(child=s.CharField(), max_length=MOST_AT_ONCE, default=list, help_text="Drills' tickets.")


@extend_schema(exclude=True)
@method_decorator(gzip_page, name="dispatch")
class Pack(APIView):
    def post(self, request: Request) -> Response:
        ratelimit.STORED_HANDS.check(request)
        return Response(packs.pack(signed_in(request)))


@extend_schema(exclude=True)
@method_decorator(gzip_page, name="dispatch")
class Figures(APIView):
    def post(self, request: Request) -> Response:
        ratelimit.STORED_HANDS.check(request)
        user, wanted = signed_in(request), validated(WantedSerializer, request.data)
        ticket = tickets.read(user, wanted["ticket"])
        if not ticket.is_signed:
            raise Refusal("bad_ticket", "These hands were not stored for this account.")
        hands = map(ticket.hand, wanted["places"])
        asked = [hand.question(spot) for hand in hands if (spot := hand.stored_spot())]
        allowed = zip(asked, figures.may_be_stored(user, asked), strict=True)
        return Response([figures.sheet(question) for question, may_store in allowed if may_store])


@extend_schema(exclude=True)
class Uploads(APIView):
    def post(self, request: Request) -> Response:
        user, sent = signed_in(request), validated(UploadSerializer, request.data)
        if sent["account"] != str(user.pk):  # as a whole, so that the device keeps them for their owner
            raise Conflict("other_account", "These answers wait for another account. Sign in to it to upload them.")
        ratelimit.ANSWERS.check(request, len(sent["answers"]))
        for slug in LESSONS.keys() & sent["lessons"]:
            course.finish(lesson=LESSONS[slug], user=user, session=request.session)
        replies = [uploads.upload(user=user, **given) for given in sent["answers"]]
        for ticket in sent["finished"]:
            uploads.finish(user=user, ticket=ticket)
        return Response(replies)
