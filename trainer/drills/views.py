from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from solver import InputError
from trainer.accounts.models import User
from trainer.accounts.request import signed_in
from trainer.analysis import levels
from trainer.core.api import as_refusal
from trainer.core.errors import Refusal
from trainer.core.paging import page_of
from trainer.core.replies import drawn
from trainer.drills import (
    daily,
    days,
    fragments,
    history,
    level_tests,
    payloads,
    progress,
    reviews,
    sample,
    sessions,
    whole_hand,
)
from trainer.drills.answers import Graded
from trainer.drills.filters import GATES, usable_room
from trainer.drills.forms import DrillForm, LeakForm, RoutineForm
from trainer.drills.leaks import FAULTS
from trainer.drills.models import MOST_HANDS, Answer, DrillSession, Question, Review
from trainer.drills.serializers import DrillAnswerSerializer, DrillQuestionSerializer
from trainer.plans.access import access_for
from trainer.plans.models import TRIAL, Plan
from trainer.rooms.selectors import current_room

PAGE_SIZE = 25
SUMMARY_HANDS = 100


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return _today(request, request.user)
    context = {"sample": sample.deal(), "trial": Plan.objects.get(slug=TRIAL)}
    return render(request, "drills/welcome.html", context)


def _today(request: HttpRequest, user: User, form: RoutineForm | None = None) -> HttpResponse:
    terms, routine = daily.terms_of(user), daily.routine_of(user)
    today = payloads.today_payload(user, terms)
    drill = today["drill"]
    practised = {total.day for total in progress.practice_days(user, 7)}
    week = [today["day"] - timedelta(days=back) for back in range(6, -1, -1)]
    chosen = {"hands": routine.hands, "library": routine.library and routine.library.slug}
    context = today | {
        "terms": terms,
        "topic": daily.TOPICS.get(terms.topic),
        "is_done": drill and drill["answered"] == drill["total"],
        "offers_test_first": today["test"] and today["test"].is_first and not (today["level"] or drill),
        "new": today["hands"] - today["reviews"],
        "week": [(day, day in practised) for day in week],
        "unfinished": sessions.unfinished(user, besides=drill and drill["id"]),
        "form": form or RoutineForm(initial=chosen, user=user),
    }
    return render(request, "drills/today.html", context | _shortcuts(user), status=400 if form else 200)


def _shortcuts(user: User) -> dict[str, Any]:
    access = access_for(user)
    return {
        "miss_count": reviews.misses_of(user).count(),
        "saved_count": reviews.reviews_of(user, saved=True).count(),
        "locked": {kind: not access.allows(feature) for kind, (feature, _) in GATES.items()},
        "game": usable_room(current_room(user), access).rules.format,
    }


@login_required
@require_POST
def start_today(request: HttpRequest) -> HttpResponse:
    return redirect(sessions.start_today(user=signed_in(request)))


@login_required
@require_POST
def start_test(request: HttpRequest) -> HttpResponse:
    return redirect(level_tests.start(user=signed_in(request)))


@login_required
@require_POST
def save_routine(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = RoutineForm(request.POST, user=user)
    if not form.is_valid():
        return _today(request, user, form)
    daily.set_routine(user=user, **form.cleaned_data)
    messages.success(request, "Saved.")
    return redirect("drills:home")


@login_required
@require_POST
def pin_topic(request: HttpRequest) -> HttpResponse:
    daily.pin_topic(user=signed_in(request), topic=request.POST.get("topic", ""))
    return redirect("drills:home")


@login_required
@require_safe
def practice(request: HttpRequest) -> HttpResponse:
    initial = {"kind": "street" if request.GET.get("street") else "opening", "size": "20", "clock": ""}
    return _practice(request, DrillForm(initial=initial | request.GET.dict(), user=signed_in(request)))


def _practice(request: HttpRequest, form: DrillForm, refusal: Refusal | None = None) -> HttpResponse:
    user = signed_in(request)
    context = {"form": form, "refusal": refusal, "unfinished": sessions.unfinished(user)}
    status = refusal.status if refusal else 400 if form.errors else 200
    return render(request, "drills/practice.html", context | _shortcuts(user), status=status)


@login_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = DrillForm(request.POST, user=user)
    if not form.is_valid():
        return _practice(request, form)
    filters = form.filters()
    size = None if filters.misses else form.cleaned_data["size"]
    try:
        return redirect(sessions.start_custom(user=user, filters=filters, size=size, clock=form.cleaned_data["clock"]))
    except (InputError, Refusal) as error:
        return _practice(request, form, as_refusal(error))


@never_cache
@login_required
@require_safe
def session(request: HttpRequest, pk: int) -> HttpResponse:
    drill = get_object_or_404(DrillSession, pk=pk, user=request.user)
    given = Answer.objects.filter(question__session=drill).exclude(question__reason=Question.Reason.AGAIN)
    if "HX-Request" in request.headers and request.GET.get("waiting") == str(given.filter(provisional=True).count()):
        return HttpResponse(status=204)  # the summary that asks stays as it is
    sessions.deal_more(session=drill)
    reading = _feedback_being_read(request, drill)
    if reading or not drill.finished_at:
        state = payloads.session_payload(drill) | {"reading": reading, "recap": fragments.recap(drill)}
        return render(request, "drills/session.html", {"session": drill, "state": state})
    summary, hands = payloads.summary_of(drill), drill.questions.exclude(reason=Question.Reason.AGAIN)
    context = {
        "session": drill,
        "summary": summary,
        "dealt": drill.deal.get("streets") or (0 if drill.endless else hands.count()),
        "showdown": whole_hand.showdown(drill),
        "is_todays": drill == days.todays_session(signed_in(request)),
        "well_set": summary["hands"] - summary["misses"] - summary["unsure"],
        "answers": given.order_by("-loss", "id")[:SUMMARY_HANDS],
        "streak": days.streak(signed_in(request)),
    }
    if drill.kind == DrillSession.Kind.TEST:
        context["level_now"] = progress.standing(levels.record_of(signed_in(request)))
    return render(request, "drills/summary.html", context)


def _feedback_being_read(request: HttpRequest, drill: DrillSession) -> dict[str, Any] | None:
    """While feedback is on show, the address names its answer, so that a reload brings it back."""
    latest = request.GET.get("answer") and Answer.objects.filter(question__session=drill).first()
    if not latest or request.GET["answer"] != str(latest.pk):
        return None
    graded = drawn(DrillAnswerSerializer, latest) | {"html": fragments.for_answer(Graded(latest))}
    return {"question": drawn(DrillQuestionSerializer, latest.question), "graded": graded}


@login_required
@require_POST
def again(request: HttpRequest, pk: int) -> HttpResponse:
    drill = get_object_or_404(DrillSession, pk=pk, user=request.user)
    return redirect(sessions.start_again(user=signed_in(request), session=drill))


@login_required
@require_POST
def finish(request: HttpRequest, pk: int) -> HttpResponse:
    drill = get_object_or_404(DrillSession, pk=pk, user=request.user)
    sessions.finish(session=drill)
    return redirect(drill)


@login_required
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    drill = get_object_or_404(DrillSession, pk=pk, user=request.user)
    return redirect(sessions.retry_misses(user=signed_in(request), session=drill))


@login_required
@require_safe
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Answer, pk=pk, user=request.user)
    if found.provisional and "HX-Request" in request.headers:  # the page that asks stays as it is
        return HttpResponse(status=204)
    return render(request, "drills/answer.html", fragments.feedback_context(Graded(found)))


@login_required
@require_safe
def progress_page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    test = level_tests.offer_in(user, daily.terms_of(user))
    return render(request, "drills/progress.html", {"report": progress.report(user, examples=True), "test": test})


@login_required
@require_safe
def history_page(request: HttpRequest) -> HttpResponse:
    form = LeakForm(request.GET)
    if not form.is_valid():
        raise Refusal("invalid_field", "This address names a leak that does not exist.")
    chosen = form.cleaned_data
    if chosen["misses"] and not chosen["fault"]:
        page = page_of(request, history.open_misses(signed_in(request)), PAGE_SIZE)
        return render(request, "drills/misses.html", {"page_obj": page, "most": MOST_HANDS})
    page = page_of(request, history.answers_of(signed_in(request), **chosen), PAGE_SIZE)
    leak = chosen["fault"] and FAULTS[chosen["fault"]]
    tab = "misses" if leak else "history"
    return render(request, "drills/history.html", {"page_obj": page, "leak": leak, "tab": tab} | chosen)


@login_required
@require_safe
def export_csv(request: HttpRequest) -> HttpResponseBase:
    return history.csv_download(signed_in(request))


@login_required
@require_safe
def export_json(request: HttpRequest) -> HttpResponseBase:
    return history.json_download(signed_in(request))


@login_required
@require_safe
def saved(request: HttpRequest) -> HttpResponse:
    found = reviews.reviews_of(signed_in(request), saved=True)
    return render(request, "drills/saved.html", {"page_obj": page_of(request, found, PAGE_SIZE)})


@login_required
@require_POST
def forget(request: HttpRequest, pk: int) -> HttpResponse:
    reviews.forget(review=get_object_or_404(Review, pk=pk, user=request.user))
    messages.success(request, "Taken out of your repeats.")
    return redirect("drills:saved")
