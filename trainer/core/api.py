"""One error shape for the whole API: {"error": {"code", "message", "field"}}."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

import solver
from trainer.core.errors import Refusal, TooLarge
from trainer.core.outages import as_outage
from trainer.core.races import as_lost_race


def as_refusal(error: Exception) -> Refusal | None:
    """The refusal that an exception stands for, or None if it is a fault of ours."""
    if isinstance(error, solver.InputError):
        return Refusal(error.code, error.message, error.field)
    if isinstance(error, RequestDataTooBig):
        return TooLarge("too_large", "That request is too large. The limit is 2 MB, apart from uploaded files.")
    if isinstance(error, TooManyFilesSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return TooLarge("too_large", f"That is too many files. Send up to {most} at a time.")
    return error if isinstance(error, Refusal) else as_outage(error) or as_lost_race(error)


def refusal_headers(refusal: Refusal) -> dict[str, str]:
    return {"Retry-After": str(refusal.details["retry_after"])} if "retry_after" in refusal.details else {}


def _problems(detail: Any, path: str = "") -> Iterator[tuple[str, exceptions.ErrorDetail]]:
    """Flatten DRF's nested errors into (dotted field, message)."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _problems(inner, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(inner, path if isinstance(inner, str) else f"{path}.{index}".lstrip("."))
    else:
        yield path, detail


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if refusal := as_refusal(error):
        return Response(refusal.to_json(), status=refusal.status, headers=refusal_headers(refusal))
    if isinstance(error, Http404):
        error = exceptions.NotFound("There is nothing at this address, or it is not yours to see.")
    response = exception_handler(error, context)
    if response is None:
        return None
    is_validation = isinstance(error, exceptions.ValidationError)
    problems = list(_problems(response.data if is_validation else response.data.get("detail")))[:10]
    field, first = problems[0]
    message = " ".join(f"{name}: {text}" if name else text for name, text in problems)
    response.data = Refusal(getattr(first, "code", None) or "invalid", message, field).to_json()
    return response
