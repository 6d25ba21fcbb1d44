"""A player's links, and the pages that they open to anyone."""

from typing import Any, Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from solver import InputError
from solver.game.cards import format_cards
from trainer.accounts.links import absolute_url
from trainer.accounts.request import signed_in
from trainer.board import picture, sharing, text
from trainer.board.models import Link
from trainer.core.paging import page_of
from trainer.core.ratelimit import SHARED_VIEWS

PAGE_SIZE: Final = 20


def _about(request: HttpRequest, link: Link) -> dict[str, Any]:
    first = link.first_position
    return {
        "link": link,
        "url": absolute_url(link.get_absolute_url(), request),
        "picture_url": absolute_url(reverse("board:picture", args=[link.token]), request),
        "picture_size": picture.SIZE,
        "summary": f"{text.game_of(first)} · {text.turn_of(first)}",
        "as_text": text.as_text(first),
    }


@login_required
@require_safe
def links(request: HttpRequest) -> HttpResponse:
    return render(
        request, "board/links.html", {"page": page_of(request, sharing.links_of(signed_in(request)), PAGE_SIZE)}
    )


@login_required
@require_safe
def link(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "board/link.html", _about(request, _own(request, pk)))


@login_required
@require_POST
def share_hand(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("board:link", sharing.share_hand(hand=get_object_or_404(signed_in(request).hands, pk=pk)).pk)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    sharing.revoke(link=_own(request, pk))
    messages.success(request, "The link is revoked.")
    return redirect("board:links")


def _own(request: HttpRequest, pk: int) -> Link:
    return get_object_or_404(sharing.links_of(signed_in(request)), pk=pk)


@require_safe
@never_cache
def shared(request: HttpRequest, token: str) -> HttpResponse:
    """The question, and with `set` its answer."""
    found = sharing.find(token)
    step = sharing.step_of(found, request.GET.get("step", 1))
    position, count = step.position, len(found.steps.all())
    context = _about(request, found) | {
        "step": step,
        "count": count,
        "position": position,
        "question": position.to_json(),
        "rules": [text.game_of(position), *text.rules_of(position)],
        "placed": format_cards(position.hand) if position.board.cards else "",
        "turn": text.turn_of(position),
        "step_text": text.as_text(position),
        "next_step": step.number + 1 if step.number < count else None,
    }
    if typed := request.GET.get("set"):
        try:
            verdict, diagnosis = sharing.answer(request, step, typed)
        except InputError as error:
            return render(request, "board/shared.html", context | {"problem": error.message}, status=400)
        context |= {"verdict": verdict, "diagnosis": diagnosis, "played": sharing.as_played(step)}
    return render(request, "board/shared.html", context)


@require_safe
@never_cache
def preview(request: HttpRequest, token: str) -> HttpResponse:
    found = sharing.find(token)
    SHARED_VIEWS.check(request)
    return HttpResponse(picture.picture_of(found.first_position), content_type="image/png")
