"""Reading an API request, and refusing at the door what no database or later step could hold."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ParseError, UnsupportedMediaType
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser, JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer

MAX_DEPTH = 32
MAX_INTEGER = 2**64


def is_storable(text: str) -> bool:
    """Whether text is free of NUL characters and half surrogate pairs, which databases reject."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def _check(value: Any, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise ParseError(f"The JSON is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, str) and not is_storable(value):
        raise ParseError("The JSON holds a NUL character or broken Unicode.")
    if isinstance(value, int | float) and (abs(value) > MAX_INTEGER or math.isnan(value)):
        raise ParseError("The JSON holds a number that is out of range.")
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth + 1)


class StrictJSONParser(JSONParser):
    """Gives views a dict, always."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise RequestDataTooBig
        try:
            data = json.loads(body)
        except (ValueError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from error
        if not isinstance(data, dict):
            raise ParseError("The body must be a JSON object.")
        _check(data)
        return data


class Negotiation(DefaultContentNegotiation):
    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser:
        if parser := super().select_parser(request, parsers):
            return parser
        advice = "Send the body as JSON, with the header Content-Type: application/json."
        raise UnsupportedMediaType(request.content_type, advice)

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        """Each route has one kind of reply. Heeding Accept would refuse a client that asks a CSV route for CSV."""
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def validated(shape: type[Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    given = shape(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)
