"""Worked examples, a coach's preview, and the notes of an assignment that has been given."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from trainer.accounts.request import signed_in
from trainer.coaching import lessons, selectors
from trainer.coaching.forms import NotesForm
from trainer.coaching.standings import standing_of
from trainer.coaching.views.pages import show
from trainer.core.forms import posted, refusals_as_errors
from trainer.core.paging import page_of


@login_required
@require_safe
def examples(request: HttpRequest, pk: int) -> HttpResponse:
    mine = selectors.own_homework(signed_in(request), pk)
    assignment = mine.assignment
    quiz = "" if standing_of(mine).is_finished else reverse("coaching:start", args=[pk])
    return _step(request, selectors.examples_of(assignment), assignment.title, assignment.student_url, quiz)


@login_required
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    study_set = selectors.study_set(signed_in(request), pk)
    if request.method == "POST":
        return redirect(lessons.preview(study_set=study_set))
    quiz = request.path if study_set.entries.filter(is_example=False).exists() else ""
    title = f"Preview: {study_set.name}"
    return _step(request, selectors.examples_of(study_set), title, study_set.get_absolute_url(), quiz)


def _step(request: HttpRequest, entries: QuerySet[Any], title: str, back: str, quiz: str) -> HttpResponse:
    return show(request, "example", page=page_of(request, entries, 1), title=title, back=back, quiz=quiz)


@login_required
def notes(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = selectors.coached_assignment(signed_in(request), pk)
    worked = NotesForm(posted(request), entries=selectors.examples_of(assignment), prefix="example")
    form = NotesForm(posted(request), entries=selectors.bare_entries(assignment))
    if all([worked.is_valid(), form.is_valid()]):
        with refusals_as_errors(form):
            lessons.correct_notes(assignment=assignment, notes=form.notes("number"), examples=worked.notes("number"))
            messages.success(request, "Saved. Students see the new words at once.")
            return redirect("coaching:notes", pk)
    return show(request, "notes", assignment=assignment, tab="notes", form=form, rows=[*worked.rows(), *form.rows()])
