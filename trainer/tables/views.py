"""The Trainer's pages. Play itself goes through the API, from static/js/table.js."""

from typing import Any, Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from solver import InputError
from solver.game.board import ROW_NAMES
from solver.game.errors import counted
from trainer.accounts.request import signed_in
from trainer.core.errors import Refusal
from trainer.core.forms import posted
from trainer.core.paging import page_of
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.tables import rollouts, services
from trainer.tables.forms import TableForm
from trainer.tables.models import Hand, Table
from trainer.tables.review import review_of, save_mistakes
from trainer.tables.serializers import TableStateSerializer

TABLES_A_PAGE: Final = 8
HANDS_A_PAGE: Final = 20


def _table(request: HttpRequest, pk: int) -> Table:
    return get_object_or_404(signed_in(request).tables, pk=pk)


def _finished_hand(request: HttpRequest, pk: int, number: int) -> Hand:
    return get_object_or_404(_table(request, pk).finished_hands(), number=number)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    access = access_for(user)
    form = TableForm(posted(request), allowed_formats=access.formats)
    refusal, status = None, 400 if form.is_bound else 200
    try:
        access.require(Feature.TRAINER)
        if form.is_valid():
            return redirect(services.open_table(user=user, bots=form.cleaned_data["bots"], **form.rules()))
    except InputError as error:
        form.add_input_error(error)
    except Refusal as error:
        refusal, status = error, error.status if form.is_bound else 200
    page = page_of(request, user.tables.all(), TABLES_A_PAGE)
    return render(request, "tables/new.html", {"form": form, "refusal": refusal, "page": page}, status=status)


@login_required
@require_safe
@never_cache
def play(request: HttpRequest, pk: int) -> HttpResponse:
    table = _table(request, pk)
    start = {"state": TableStateSerializer(table.latest_hand()).data, "names": table.names}
    return render(request, "tables/play.html", {"table": table, "start": start})


@login_required
@require_safe
def hands(request: HttpRequest, pk: int) -> HttpResponse:
    table = _table(request, pk)
    finished = table.finished_hands().prefetch_related("decisions")
    page = page_of(request, finished, HANDS_A_PAGE)
    return render(request, "tables/hands.html", {"table": table, "page": page})


@login_required
@require_safe
def review(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return render(request, "tables/review.html", _hand_context(_finished_hand(request, pk, number)))


@login_required
@require_safe
def showdown(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    return render(request, "tables/_hand_over.html", _hand_context(_finished_hand(request, pk, number)))


@login_required
@require_safe
def progress(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    hand = _finished_hand(request, pk, number)
    if hand.rollout != Hand.RolloutStatus.RUNNING:
        return HttpResponseClientRefresh()
    return render(request, "tables/_progress.html", _hand_context(hand))


@login_required
@require_POST
def roll_out(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    hand = _finished_hand(request, pk, number)
    rollouts.roll_out(hand=hand)
    return redirect(hand)


@login_required
@require_POST
def add_mistakes(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    hand = _finished_hand(request, pk, number)
    if added := save_mistakes(hand=hand):
        messages.success(request, f"Added {counted(added, 'decision')} to your reviews, due today.")
    return redirect(hand)


def _hand_context(hand: Hand) -> dict[str, Any]:
    shown = hand.showdown
    assert shown is not None
    seats = [
        {
            "name": name,
            "rows": [
                (cards, player["hands"][row])
                for row, cards in zip(ROW_NAMES, shown["boards"][seat].split("/"), strict=True)
            ],
            "points": shown["points"][seat],
            "clipped": shown["points"][seat] - player["row_points"] - player["royalty_net"],
            "has_button": seat == hand.button,
            "in_fantasy": hand.fantasy[seat],
            **player,
        }
        for seat, (name, player) in enumerate(zip(hand.table.names, shown["players"], strict=True))
    ]
    return {"table": hand.table, "hand": hand, "seats": seats, "review": review_of(hand)}
