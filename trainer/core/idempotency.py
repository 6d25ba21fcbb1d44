"""Makes a request safe to send again: the same Idempotency-Key gets the first reply and spends nothing more."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from functools import partial, wraps
from typing import Any

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from trainer.core.errors import Conflict, Refusal
from trainer.core.models import IdempotentCall
from trainer.core.parsers import is_storable

MAX_KEY_LENGTH = 200
KEPT_FOR = timedelta(hours=24)

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="Any text of your own. For 24 hours, a repeat with the same key gets the first reply and spends once.",
)


def _fingerprint(request: Request) -> str:
    return hashlib.sha256(json.dumps([request.path, request.data], sort_keys=True, default=str).encode()).hexdigest()


def keeping(response: Response, body: Any) -> Response:
    """Has a smaller body kept for repeats than the one sent. `idempotent_with` names what makes it whole again."""
    vars(response)["kept"] = body
    return response


def idempotent_with(
    restore: Callable[[Any], Any] = lambda body: body, *, prepare: Callable[[Any], Any] | None = None
) -> Callable[..., Callable[..., Response]]:
    return partial(idempotent, restore=restore, prepare=prepare)


def idempotent(
    method: Callable[..., Response],
    restore: Callable[[Any], Any] = lambda body: body,
    prepare: Callable[[Any], Any] | None = None,
) -> Callable[..., Response]:
    """Wrap an API view's method that returns a DRF Response for a signed-in user.

    `prepare(view)` is slow work that changes nothing. It runs before the transaction, and the method gets `prepared`.
    """

    @wraps(method)
    def once(view: Any, request: Request, *args: Any, **kwargs: Any) -> Response:
        def ready() -> Callable[[], Response]:
            return partial(method, view, request, *args, **kwargs, **({"prepared": prepare(view)} if prepare else {}))

        key = request.headers.get(IDEMPOTENCY_KEY.name, "").strip()
        if not key:
            return ready()()
        if len(key) > MAX_KEY_LENGTH or not is_storable(key):
            raise Refusal("bad_idempotency_key", f"An Idempotency-Key is at most {MAX_KEY_LENGTH} characters of text.")
        fingerprint = _fingerprint(request)
        user: Any = request.user
        calls = IdempotentCall.objects
        calls.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        if not (call := calls.filter(user=user, key=key).first()):
            act = ready()
            # The key commits with the work or not at all. A twin request waits here on the unique index.
            with transaction.atomic():
                call, is_new = calls.get_or_create(user=user, key=key, defaults={"fingerprint": fingerprint})
                if is_new:
                    response = act()
                    call.status, call.body = response.status_code, getattr(response, "kept", response.data)
                    call.save()
                    return response
        if call.fingerprint != fingerprint:
            raise Conflict("idempotency_key_reused", "That Idempotency-Key was used for a different request.")
        return Response(restore(call.body), status=call.status, headers={"Idempotent-Replay": "true"})

    return once
