"""Reading a screenshot in a worker. The picture lives only in its job, which is deleted when it ends."""

import base64
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from solver.pictures import files
from trainer.accounts.models import User
from trainer.accounts.request import signed_in
from trainer.core import ratelimit
from trainer.core.parsers import validated
from trainer.hands.services import REVIEWING
from trainer.jobs.preparing import Json, slow
from trainer.plans.access import access_for
from trainer.plans.models import Feature


@slow("hands.picture", "Reading the picture")
def _reading(asked: Json) -> Json:
    from solver.pictures.reading import read_picture  # only a process that reads one loads OpenCV

    return read_picture(base64.b64decode(asked["picture"])).to_json()


def read(*, user: User, upload: UploadedFile) -> Json:
    access_for(user).require(Feature.SOLVE, what=REVIEWING)
    files.require_size(upload.size or 0)
    files.opened(content := upload.read())
    asked = {"picture": base64.b64encode(content).decode(), "user": user.pk}
    return _reading(asked, lane=user.pk, charge=lambda: ratelimit.PICTURES.check(user))


class PictureSerializer(serializers.Serializer):
    picture = serializers.FileField(allow_empty_file=True, help_text="A screenshot, such as a PNG or a JPEG.")


class PictureReadingSerializer(serializers.Serializer):
    cards = serializers.ListField(child=serializers.CharField(), help_text="Every face-up card.")
    boards = serializers.ListField(child=serializers.CharField(), help_text="Your own is last.")
    hand = serializers.CharField(allow_blank=True)
    dead = serializers.CharField(allow_blank=True, help_text="Your discards.")
    unsure = serializers.ListField(child=serializers.CharField(), help_text="The cards to check.")


class PictureView(APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=PictureSerializer, responses=PictureReadingSerializer)
    def post(self, request: Request) -> Response:
        """Read the cards in a screenshot. Nothing is saved, and it spends no solve."""
        given: dict[str, Any] = validated(PictureSerializer, request.data)
        return Response(read(user=signed_in(request), upload=given["picture"]))
