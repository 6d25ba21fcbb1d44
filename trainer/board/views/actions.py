"""What can be done with the board's position, which each of these takes in its query string."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from solver import InputError
from trainer.accounts.request import signed_in
from trainer.board import services, sharing
from trainer.board.figures import Figures, Source, as_solve, figures_for, figures_from, roll_out_set, source_of
from trainer.core.errors import Refusal
from trainer.core.wording import plainly
from trainer.hands.forms import RoomForm
from trainer.solves.address import Address
from trainer.solves.services import submit

SAVED = "Saved as a drill. It is in your repeats from now on."


def _shown(request: HttpRequest) -> tuple[Address, Source, Figures]:
    address = Address.read(request.GET)
    position = address.position()
    source = source_of(request, address, position)
    return address, source, figures_from(request, source, position, address.seen)


def _figures(request: HttpRequest) -> tuple[Address, Figures]:
    """For what is kept or passed on, which never takes imported or older figures."""
    address = Address.read(request.GET)
    return address, figures_for(signed_in(request), address.position(), address.seen)


@login_required
@require_POST
def roll_out(request: HttpRequest) -> HttpResponse:
    address, source, figures = _shown(request)
    further = figures.further
    # A page left open may offer a step that has since been taken, and must not buy the next one.
    if further is None or request.POST.get("effort") != further.effort:
        return redirect(address.url)
    solve = submit(user=signed_in(request), request=further)
    return redirect(solve if further.only or source.solve else address.url)


@login_required
@require_POST
def refine(request: HttpRequest) -> HttpResponse:
    address, _, figures = _shown(request)
    for typed in address.compare[:2] or [address.set]:
        roll_out_set(user=signed_in(request), figures=figures, board=figures.position.parse_placement(typed, "set"))
    return redirect(address.url)


@login_required
@require_safe
def next_street(request: HttpRequest) -> HttpResponse:
    address = Address.read(request.GET)
    position = address.position()
    board = position.parse_placement(address.set, "set")
    try:
        draw = request.GET.get("draw", "")
        after = services.next_street(user=signed_in(request), position=position, board=board, draw=draw)
    except InputError as error:
        messages.error(request, plainly(error.message))
        return redirect(address.url)
    return redirect(address.leading_to(after, board).url)


@login_required
@require_POST
def play_out(request: HttpRequest) -> HttpResponse:
    return redirect(services.play_out(user=signed_in(request), position=Address.read(request.GET).position()))


@login_required
@require_POST
def save(request: HttpRequest) -> HttpResponse:
    address, figures = _figures(request)
    services.save_as_drill(user=signed_in(request), figures=figures)
    messages.success(request, SAVED)
    return redirect(address.url)


@login_required
@require_POST
def pictured(request: HttpRequest) -> HttpResponse:
    """Opens or saves the position that was read from a screenshot, which alone comes in a form, with its room."""
    user = signed_in(request)
    form, cards = RoomForm(request.POST, user=user), Address.read(request.POST).asked
    if not form.is_valid():
        raise Refusal("unknown_room", "Choose one of your rooms. That one may have been deleted.", "room")
    address = Address({**cards, **form.request_fields(players=len(cards["opponents"]) + 1)})
    if "drill" in request.POST:
        try:
            services.save_as_drill(user=user, figures=figures_for(user, address.position(), ""))
        except (InputError, Refusal) as error:
            messages.error(request, f"It was not saved. {plainly(error.message)}")
            return redirect("hands:pictures")
        messages.success(request, SAVED)
        return redirect(f"{reverse('hands:pictures')}#entered")
    return redirect(address.url)


@login_required
@require_POST
def study(request: HttpRequest) -> HttpResponse:
    address = Address.read(request.GET)
    solve = source_of(request, address, address.position()).solve
    if not (solve and solve.analysis):
        solve = as_solve(user=signed_in(request), figures=_figures(request)[1])
    return redirect(f"{reverse('coaching:choose-set', args=['own'])}?of=solves&only={solve.pk}")


@login_required
@require_POST
def share(request: HttpRequest) -> HttpResponse:
    link = sharing.share_position(user=signed_in(request), figures=_figures(request)[1])
    return redirect("board:link", link.pk)
