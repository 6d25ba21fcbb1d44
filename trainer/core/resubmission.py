"""A form that is sent twice counts once, and both sendings lead to the same page with the same messages.

Django masks the CSRF token afresh for each page that it draws, so the same fields with the same token are the same
form on the same page: a double tap, a resent request or a reload.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Final, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from trainer.core.idempotency import KEPT_FOR
from trainer.core.models import IdempotentCall

# Later than this, someone has gone back and sent the form again on purpose.
SAME_SENDING: Final = timedelta(seconds=10)
POLL_SECONDS: Final = 0.1
ALREADY_SENT: Final = "That form was already sent, so nothing was done again."


def done_in_place(request: HttpRequest) -> None:
    """For a view that acts and then draws a page with no redirect, so that a reload would act again."""
    request.META["setwise.done_in_place"] = True


class ResubmissionMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if claimed := request.META.get("setwise.sending"):
            call = IdempotentCall.objects.filter(pk=claimed)
            if response.has_header("Location"):
                call.update(status=response.status_code, body={"to": response["Location"], "said": _said(request)})
            elif "setwise.done_in_place" in request.META:
                call.update(status=response.status_code)
            else:
                call.delete()
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        if not _is_page_form(request):
            return None
        calls, key = IdempotentCall.objects, _key(request)
        calls.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        while True:
            call, is_new = calls.get_or_create(user_id=cast(int, request.user.pk), key=key)
            if is_new:
                request.META["setwise.sending"] = call.pk
                return None
            if call.status and not call.body:
                messages.info(request, ALREADY_SENT)
                return redirect(request.get_full_path())
            if timezone.now() - call.created_at > SAME_SENDING:
                call.delete()
            elif call.body:
                # The browser dropped the first reply, and with it the cookie that held these.
                unsaid = [each for each in call.body["said"] if each not in _said(request)]
                for level, text in unsaid:
                    messages.add_message(request, level, text)
                return redirect(call.body["to"])
            else:
                time.sleep(POLL_SECONDS)


def _is_page_form(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path.startswith("/api/") or "HX-Request" in request.headers:
        return False
    return len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH and request.user.is_authenticated


def _key(request: HttpRequest) -> str:
    files = [(name, each.name, each.size) for name in request.FILES for each in request.FILES.getlist(name)]
    sent = repr((request.get_full_path(), list(request.POST.lists()), files))
    return "form:" + salted_hmac("form-sending", sent, algorithm="sha256").hexdigest()  # it may hold a password


def _said(request: HttpRequest) -> list[list[Any]]:
    storage: Any = messages.get_messages(request)
    was_used = storage.used
    said = [[message.level, str(message.message)] for message in storage]
    storage.used = was_used
    return said
