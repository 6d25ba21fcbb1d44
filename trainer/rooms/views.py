from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from trainer.accounts.request import signed_in
from trainer.core.errors import Refusal
from trainer.core.forms import posted, refusals_as_errors
from trainer.plans.access import STARTER_FORMAT, access_for
from trainer.rooms import presets, selectors, services
from trainer.rooms.chart import chart_of
from trainer.rooms.forms import ChoiceForm, FirstQuestionForm, RoomForm
from trainer.rooms.models import Room


@login_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    context = {
        "rooms": selectors.rooms_of(request.user).select_related("owner"),
        "presets": presets.PRESETS.values(),
        "reminder": presets.REMINDER,
    }
    return render(request, "rooms/index.html", context)


@login_required
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    room = get_object_or_404(selectors.rooms_of(request.user), pk=pk)
    return render(request, "rooms/detail.html", {"room": room, "chart": chart_of(room.rules)})


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = signed_in(request)
    room = get_object_or_404(Room, pk=pk, owner=user) if pk else None
    preset = None if room else presets.PRESETS.get(request.GET.get("preset", ""))
    start = room or (preset.room if preset else Room())
    allowed = {STARTER_FORMAT, *access_for(user).formats}
    form = RoomForm(posted(request), initial=RoomForm.initial_room(start), allowed_formats=allowed)
    if form.is_valid():
        with refusals_as_errors(form):
            fields = form.room_fields()
            saved = services.edit_room(room=room, **fields) if room else services.create_room(user=user, **fields)
            messages.success(request, "Saved. Past results keep the rules they were made under." if room else "Saved.")
            return redirect(saved)
    context = {"form": form, "room": room, "preset": preset, "reminder": presets.REMINDER}
    return render(request, "rooms/edit.html", context, status=400 if form.errors else 200)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    room = get_object_or_404(Room, pk=pk, owner=request.user)
    room.delete()
    messages.success(request, f"{room.name} is deleted. What you played in it is kept.")
    return redirect("rooms:list")


@login_required
@require_POST
def choose(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), ChoiceForm(request.POST)
    if not form.is_valid():
        raise Refusal("unknown_room", "Choose one of your rooms.", "room")
    chosen = form.cleaned_data["room"]
    services.choose_room(user=user, room=selectors.find_room(user, chosen) if chosen else None)
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "/")


@login_required
@require_POST
def answer_first_question(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), FirstQuestionForm(request.POST)
    if not form.is_valid():
        raise Refusal("invalid_field", "Choose a game and a number of players.")
    fields = services.fields_of(presets.PRESETS[form.cleaned_data["preset"]].room)
    room = services.create_room(user=user, **fields | {"players": form.cleaned_data["players"]})
    services.choose_room(user=user, room=room)
    messages.success(request, f"Your room is {room.name}. Change it, or add your club’s rules, from the header.")
    return redirect("/")
