"""The list of classes, and a class as its coach sees it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from trainer.accounts.links import absolute_url
from trainer.accounts.request import signed_in
from trainer.coaching import classes, follow_ups, selectors
from trainer.coaching.forms import ClassSettingsForm, NameForm
from trainer.coaching.models import Classroom
from trainer.coaching.standings import tallies_of
from trainer.coaching.views.pages import show
from trainer.core.forms import posted, refusals_as_errors
from trainer.core.paging import page_of

ASSIGNMENTS_A_PAGE = 10


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), NameForm(posted(request))
    if form.is_valid():
        with refusals_as_errors(form):
            return redirect(classes.open_class(coach=user, **form.cleaned_data))
    return show(request, "home", form=form, coached=selectors.coached_classes(user), joined=selectors.enrolments(user))


def show_class(request: HttpRequest, classroom: Classroom, tab: str, **context: object) -> HttpResponse:
    link = classroom.join_path and absolute_url(classroom.join_path, request)
    return show(request, tab, classroom=classroom, tab=tab, link=link, size=classroom.students.count(), **context)


@login_required
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = selectors.coached_class(signed_in(request), pk)
    page = page_of(request, classroom.assignments.all(), ASSIGNMENTS_A_PAGE)
    return show_class(request, classroom, "class", page=page, tallies=tallies_of(page))


@login_required
@require_safe
def roster(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = selectors.coached_class(signed_in(request), pk)
    return show_class(request, classroom, "roster", students=selectors.roster(classroom))


@login_required
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = selectors.coached_class(signed_in(request), pk)
    form = ClassSettingsForm(posted(request), classroom=classroom)
    if form.is_valid():
        with refusals_as_errors(form):
            classes.rename(classroom=classroom, name=form.cleaned_data["name"])
            classes.set_room(classroom=classroom, room=form.cleaned_data["room"])
            return redirect(classroom)
    return show_class(request, classroom, "settings", form=form)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    classes.delete(classroom=selectors.coached_class(signed_in(request), pk))
    messages.success(request, "The class is deleted.")
    return redirect("coaching:home")


@login_required
@require_POST
def replace_link(request: HttpRequest, pk: int) -> HttpResponse:
    classes.replace_link(classroom=selectors.coached_class(signed_in(request), pk))
    messages.success(request, "Here is a new link. No earlier one works.")
    return redirect("coaching:roster", pk)


@login_required
@require_POST
def revoke_link(request: HttpRequest, pk: int) -> HttpResponse:
    classes.revoke_link(classroom=selectors.coached_class(signed_in(request), pk))
    messages.success(request, "The link is revoked. Those who have joined stay.")
    return redirect("coaching:roster", pk)


@login_required
@require_safe
def student(request: HttpRequest, pk: int, student: int) -> HttpResponse:
    found = selectors.coached_student(signed_in(request), pk, student)
    return show(request, "student", **classes.report_on(found), outcomes=follow_ups.outcomes_of(found))


@login_required
@require_POST
def remove(request: HttpRequest, pk: int, student: int) -> HttpResponse:
    leaving = selectors.coached_student(signed_in(request), pk, student)
    classes.leave(student=leaving)
    messages.success(request, f"{leaving.full_name} is out of the class. To keep them out, replace the link.")
    return redirect("coaching:roster", pk)
