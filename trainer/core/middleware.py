from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from trainer.core.api import as_refusal, refusal_headers
from trainer.core.errors import Refusal, TooLarge

MAX_REQUEST_BYTES = 50_000_000
FORM_TYPES = ("application/x-www-form-urlencoded", "multipart/form-data")


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    """Show a refusal as JSON to the API, as a fragment to htmx, and as a whole page otherwise."""
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = JsonResponse(refusal.to_json(), status=refusal.status)
    else:
        template = "core/_refusal.html" if request.headers.get("HX-Request") else "core/refusal.html"
        response = render(request, template, {"refusal": refusal}, status=refusal.status)
    for name, value in refusal_headers(refusal).items():
        response[name] = value
    return response


def _screen(request: HttpRequest) -> None:
    length = request.META.get("CONTENT_LENGTH") or "0"
    if str(length).isdecimal() and float(length) > MAX_REQUEST_BYTES:
        raise TooLarge("too_large", f"That upload is too large. No request may pass {MAX_REQUEST_BYTES / 1e6:g} MB.")
    fields = list(request.GET.lists())
    if request.method == "POST" and request.content_type in FORM_TYPES:
        fields += request.POST.lists()
    if "\0" in request.path or any("\0" in value for _, values in fields for value in values):
        raise Refusal("nul_character", "The request holds a NUL character. Remove it and try again.")


class RefusalMiddleware:
    """Shows the refusals that a view lets through, and stops huge uploads and NUL characters before any view."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            _screen(request)
        except Exception as error:
            if shown := self.process_exception(request, error):
                return shown
            raise
        response = self.get_response(request)
        is_page = response.get("Content-Type", "").startswith("text/html")
        if response.status_code == HTTPStatus.NOT_FOUND and is_page and request.path.startswith("/api/"):
            return JsonResponse(Refusal("not_found", "The API has no such route.").to_json(), status=404)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refuse(request, refusal) if refusal else None
