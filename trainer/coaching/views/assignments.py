"""Giving, changing and following up an assignment."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from trainer.accounts.request import signed_in
from trainer.coaching import assignments, selectors, study_sets
from trainer.coaching.forms import AssignForm, ChangeTermsForm
from trainer.coaching.views.pages import show
from trainer.core.forms import posted, refusals_as_errors


@login_required
def new(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = selectors.coached_class(signed_in(request), pk)
    initial = {"study_set": request.GET.get("study_set")}
    form = AssignForm(posted(request), initial=initial, classroom=classroom)
    if form.is_valid():
        with refusals_as_errors(form):
            assignment = assignments.assign(classroom=classroom, **form.terms())
            messages.success(request, "Assigned. Students see it on their Today page.")
            return redirect(assignment)
    return show(request, "assign", classroom=classroom, form=form)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = selectors.coached_assignment(signed_in(request), pk)
    initial = model_to_dict(assignment) | {
        "audience": "class" if assignment.whole_class else "some",
        "students": list(assignment.homework.values_list("student", flat=True)),
    }
    form = ChangeTermsForm(posted(request), initial=initial, assignment=assignment)
    if form.is_valid():
        with refusals_as_errors(form):
            assignments.change(assignment=assignment, **form.terms())
            messages.success(request, "Saved.")
            return redirect(assignment)
        assignment.refresh_from_db()
    return show(request, "edit", assignment=assignment, form=form, tab="edit")


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    assignment = selectors.coached_assignment(signed_in(request), pk)
    assignments.delete(assignment=assignment)
    messages.success(request, "The assignment is deleted.")
    return redirect(assignment.classroom)


@login_required
@require_POST
def follow_up(request: HttpRequest, pk: int) -> HttpResponse:
    study_set = study_sets.follow_up(assignment=selectors.coached_assignment(signed_in(request), pk))
    messages.success(request, "These are the positions that the class missed, costliest first. Assign them when ready.")
    return redirect(study_set)
