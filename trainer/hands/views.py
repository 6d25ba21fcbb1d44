"""The pages of hands and sessions, the Trainer's among them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from solver.game.board import ROW_NAMES
from solver.game.cards import card_name, cards_of
from solver.game.errors import counted
from solver.game.histories import count_hands
from solver.game.histories.played import seats_of
from solver.pictures.files import MOST_BYTES, MOST_PIXELS
from trainer.accounts.request import signed_in
from trainer.core.errors import Refusal
from trainer.core.forms import posted, refusals_as_errors
from trainer.core.paging import page_of
from trainer.hands import exports, imports, limits, reports, rollouts, services
from trainer.hands.forms import AS_THE_FILES_SAY, HandForm, ImportForm, RenameForm, RoomForm, room_form_of
from trainer.hands.models import Decision, Hand, Session
from trainer.hands.reports import HandReport, SessionReport
from trainer.plans.access import access_for
from trainer.plans.models import Feature
from trainer.rooms.selectors import room_with_rules
from trainer.solves import settling

SESSIONS_A_PAGE: Final = 15
HANDS_A_PAGE: Final = 20
OMISSIONS_A_PAGE: Final = 50
NAMES_OFFERED: Final = 100
KNOWN: Final = "You already have this hand, so it counts once."
REPLACED: Final = "This copy has taken the place of the one that you had."
UNKNOWN: Final = "??"  # as static/js/felt.js writes a card that nobody saw

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _hand(request: HttpRequest, pk: int) -> Hand:
    return get_object_or_404(signed_in(request).hands.select_related("session"), pk=pk)


def _session(request: HttpRequest, pk: int) -> Session:
    return get_object_or_404(signed_in(request).hand_sessions, pk=pk)


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    page = page_of(request, reports.sessions_of(user), SESSIONS_A_PAGE)
    return render(request, "hands/index.html", {"page": page})


def _plan_refusal(request: HttpRequest) -> Refusal | None:
    """Shown before the player taps in fifty cards."""
    try:
        access_for(signed_in(request)).require(Feature.SOLVE, what=services.REVIEWING)
    except Refusal as refusal:
        return refusal
    return None


@login_required
@form_page
def new(request: HttpRequest, from_pictures: bool = False) -> HttpResponse:
    user = signed_in(request)
    form = HandForm(posted(request), user=user)
    context: dict[str, Any] = {"form": form, "refusal": _plan_refusal(request), "start": {"tables": form.tables()}}
    if from_pictures:
        context["pictures"] = {"megabytes": MOST_BYTES // 10**6, "megapixels": MOST_PIXELS // 10**6}
    if form.is_valid():
        with refusals_as_errors(form), _asking_who(context):
            given = {name: form.cleaned_data[name] for name in ("text", "player", "replacing")}
            game = form.game().unless_named()
            if count_hands(given["text"], 2) > 1:
                files = [imports.File(imports.PASTED, given["text"])]
                return redirect(imports.start(user=user, files=files, game=game, player=given["player"])[0])
            context["copy"] = entered = services.enter(user=user, game=game, **given)
            if not entered.differences:
                if not entered.is_new:
                    messages.info(request, REPLACED if given["replacing"] else KNOWN)
                if from_pictures and request.POST.get("more"):
                    if entered.is_new:
                        outcome = render_to_string("hands/_outcome.html", {"hand": entered.hand}).strip()
                        messages.success(request, f"Hand {entered.hand.number} is saved. {outcome}.")
                    return redirect(f"{request.path}#entered")
                return redirect(f"{entered.hand.get_absolute_url()}#entered")
    return _entry_page(request, context)


@contextmanager
def _asking_who(context: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except services.PlayerUnknown as asked:
        context["players"] = asked.players


def _entry_page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    context["opponents"] = signed_in(request).opponents.order_by("-pk").values_list("name", flat=True)[:NAMES_OFFERED]
    return render(request, "hands/enter.html", context, status=400 if context["form"].is_bound else 200)


@login_required
@form_page
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    services.require_real(hand.session)
    form = HandForm(posted(request), user=hand.owner, keep="As it is")
    context = {
        "form": form,
        "hand": hand,
        "start": {"tables": form.tables(hand.record.rules), "hand": _as_tapped(hand)},
    }
    if form.is_valid():
        with refusals_as_errors(form), _asking_who(context):
            given = {name: form.cleaned_data[name] for name in ("text", "player")}
            return redirect(services.correct(hand=hand, game=form.game(), **given))
    return _entry_page(request, context)


def _as_tapped(hand: Hand) -> dict[str, Any]:
    """The taps on the felt that would have entered it."""
    record, seats, moves = hand.record, seats_of(hand.record), []
    for street in range(len(record.rules.format.street_counts) - 1):
        for number, seat in enumerate(seats):
            for name, row in zip(ROW_NAMES, seat.rows, strict=True):
                moves += [(card_name(each.card), f"{number}.{name}") for each in row if each.street == street]
            if number == hand.seat and street < len(hand.choices):
                choice = hand.choices[street]
                thrown = [*map(card_name, cards_of(choice.seen.hand & ~choice.board.cards))]
                moves += [(card, "discards") for card in thrown + [UNKNOWN] * choice.stand_ins.bit_count()]
    moves += [
        (card_name(card), f"community{at}") for at, cards in enumerate(record.community) for card in cards_of(cards)
    ]
    taps = [{"card": card, "place": place} for card, place in moves]
    table = {"players": len(seats), "seat": hand.seat, "names": hand.names, "fantasy": record.fantasy}
    return table | {"assumed": [seat.is_assumed for seat in seats], "moves": taps}


@login_required
@form_page
def import_(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ImportForm(posted(request), request.FILES or None, user=user, keep=AS_THE_FILES_SAY)
    if form.is_valid():
        with refusals_as_errors(form):
            given = {"files": form.sources(), "game": form.game(), "player": form.cleaned_data["player"]}
            return redirect(imports.start(user=user, **given)[0])
    context = {
        "form": form,
        "refusal": _plan_refusal(request),
        "limits": limits,
        "megabytes": limits.MOST_IMPORT_BYTES // 10**6,
    }
    return render(request, "hands/import.html", context, status=400 if form.is_bound else 200)


@login_required
@require_safe
def hand(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    if "HX-Request" in request.headers and request.GET.get("waiting") == str(
        hand.decisions.filter(provisional=True).count()
    ):
        return HttpResponse(status=204)  # the page that asks stays as it is
    report = HandReport(services.with_grades(hand))
    settling.ask(report.waiting)  # ahead of the rest of its import
    others = hand.session.hands.only("pk", "number")
    context = {
        "hand": hand,
        "session": hand.session,
        "report": report,
        "room": hand.room or room_with_rules(hand.owner, hand.record.rules),
        "earlier": others.filter(number__lt=hand.number).order_by("-number").first(),
        "later": others.filter(number__gt=hand.number).order_by("number").first(),
    }
    return render(request, "hands/hand.html", context)


@login_required
@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    if hand.rollout != Hand.Rollout.RUNNING:
        return HttpResponseClientRefresh()
    return render(request, "hands/_rolling_out.html", {"report": HandReport(hand)})


def _add_mistakes(request: HttpRequest, report: HandReport | SessionReport) -> None:
    if added := services.save_mistakes(user=signed_in(request), decisions=report.unsaved_misses):
        messages.success(request, f"Added {counted(added, 'decision')} to your repeats, due today.")


@login_required
@require_POST
def roll_out(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    rollouts.roll_out(hand=hand)
    return redirect(hand)


@login_required
@require_POST
def add_mistakes(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    _add_mistakes(request, HandReport(hand))
    return redirect(hand)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    hand = _hand(request, pk)
    services.delete_hand(hand=hand)
    messages.success(request, "The hand is deleted.")
    return redirect(Session.objects.filter(pk=hand.session_id).first() or "hands:index")


@login_required
@require_safe
def session(request: HttpRequest, pk: int) -> HttpResponse:
    session = _session(request, pk)
    by_cost = request.GET.get("order") == "cost"
    hands = reports.with_cost(session.hands.defer("text", "first_text", "prices", "names"))
    misses = Prefetch("decisions", Decision.objects.misses().only("hand", "street", "grade", "sure"), to_attr="misses")
    ordered = (
        hands.order_by("-cost", "number")
        if by_cost
        else hands.order_by("-number" if session.day or not session.is_real else "number")
    )
    context = {
        "session": session,
        "report": SessionReport(session),
        "page": page_of(request, ordered.prefetch_related(misses), HANDS_A_PAGE),
        "by_cost": by_cost,
        "rename_form": RenameForm(initial={"name": session.name}),
        "room_form": room_form_of(session),
    }
    return render(request, "hands/session.html", context)


@login_required
@require_safe
def session_progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The page is drawn again whenever a stage ends, or the session has gone."""
    found = _session(request, pk)
    if request.GET.get("stage") == "settle":
        is_moving = SessionReport(found).decisions.filter(provisional=True).exists()
        return HttpResponse(status=204) if is_moving else HttpResponseClientRefresh()
    work = SessionReport(found).work
    if not work or work["stage"] != request.GET.get("stage"):
        return HttpResponseClientRefresh()
    return render(request, "hands/_working.html", {"work": work})


@login_required
@require_safe
def skipped(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    page = page_of(request, found.omissions.all(), OMISSIONS_A_PAGE)
    return render(request, "hands/skipped.html", {"session": found, "page": page})


@login_required
@require_POST
def roll_out_session(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    named = [
        int(word)
        for word in request.POST.get("hands", "").split()
        if word.isascii() and word.isdecimal() and len(word) < 10
    ]
    if count := rollouts.roll_out_many(session=found, hands=named):
        messages.success(request, f"Rolling out {counted(count, 'hand')}, for {counted(count, 'solve')}.")
    return redirect(found)


@login_required
@require_POST
def add_session_mistakes(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    _add_mistakes(request, SessionReport(found))
    return redirect(found)


@login_required
@require_POST
def change_room(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    form = RoomForm(request.POST, user=found.owner)
    if not form.is_valid() or "room" not in request.POST:
        raise Refusal("unknown_room", "Choose one of your rooms. That one may have been deleted.", "room")
    imports.move(session=found, game=form.game())
    return redirect(found)


@login_required
@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    services.rename(session=found, name=request.POST.get("name", ""))
    return redirect(found)


@login_required
@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    found = _session(request, pk)
    return exports.download(user=found.owner, hands=found.all_hands, name=found.name)


@login_required
@require_POST
def delete_session(request: HttpRequest, pk: int) -> HttpResponse:
    found = _session(request, pk)
    services.delete_session(session=found)
    messages.success(request, f"“{found.name}” is deleted.")
    return redirect("hands:index")
