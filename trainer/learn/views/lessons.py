"""The course, and the rules that a board looks up."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from solver.batch import read_json
from solver.game.rules import Rules, parse_rules
from trainer.accounts.request import signed_in
from trainer.learn import course
from trainer.learn.lessons import LESSONS, Hand, Lesson
from trainer.learn.reference import reference_of
from trainer.rooms.selectors import current_room


@require_safe
def contents(request: HttpRequest) -> HttpResponse:
    done = course.finished(request)
    return render(
        request, "learn/course.html", {"lessons": LESSONS.values(), "done": done, "next": course.next_lesson(done)}
    )


@require_safe
def lesson(request: HttpRequest, slug: str) -> HttpResponse:
    asked = request.GET.get("step", "1")[:3]
    number = int(asked) if asked.isascii() and asked.isdecimal() else 0
    return render(request, "learn/lesson.html", step_context(slug, number))


def step_context(slug: str, number: int) -> dict[str, Any]:
    found, step = course.find_step(slug, number)
    start: dict[str, Any] = {
        "url": reverse("api-lesson-answers", args=[slug]),
        "lesson": slug,
        "step": number,
        "last": number == len(found.steps),
        **_way_on(found, number),
    }
    context: dict[str, Any] = {
        "lesson": found,
        "step": step,
        "number": number,
        "place": list(LESSONS).index(slug) + 1,
        "start": start,
    }
    if isinstance(step, Hand):
        start["question"] = step.position.to_json()
    elif step.sets:
        context["figures"] = course.figures_of(step)
    return context


def _way_on(found: Lesson, number: int) -> dict[str, str]:
    if number < len(found.steps):
        return {"next": f"?step={number + 1}", "label": "Next"}
    later = list(LESSONS)[list(LESSONS).index(found.slug) + 1 :]
    if later:
        return {"next": reverse("learn:lesson", args=later[:1]), "label": "Next lesson"}
    return {"next": reverse("learn:course"), "label": "Finish the course"}


@login_required
@require_POST
def say_whether_new(request: HttpRequest) -> HttpResponse:
    is_new = request.POST.get("new") == "yes"
    course.say_whether_new(user=signed_in(request), is_new=is_new)
    first = course.next_lesson(course.finished(request))
    return redirect("learn:lesson", first.slug) if is_new and first else redirect("drills:home")


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    """A board asks for just the `part` that its dialog shows."""
    template = "learn/_reference.html" if "part" in request.GET else "learn/reference.html"
    return render(request, template, reference_of(_rules_asked(request)))


def _rules_asked(request: HttpRequest) -> Rules:
    """Without house rules, those of the player's room, if that is of the format."""
    room, key, house = current_room(request.user), request.GET.get("format"), request.GET.get("house")
    if house:
        return parse_rules(key or room.format, read_json(house, "house", "house"))
    return room.rules if key in (None, "", room.format) else parse_rules(key)
