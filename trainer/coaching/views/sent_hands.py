"""Sending a hand to a coach, and the page that the two then share."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from trainer.accounts.request import signed_in
from trainer.coaching import selectors, sent_hands
from trainer.coaching.forms import NoteField
from trainer.coaching.views.pages import show
from trainer.core.errors import Refusal
from trainer.core.forms import posted, refusals_as_errors
from trainer.core.paging import page_of
from trainer.drills.serializers import LARGEST_ID
from trainer.hands.reports import HandReport

HANDS_A_PAGE = 20


class SendForm(forms.Form):
    classroom = forms.IntegerField(min_value=1, max_value=LARGEST_ID)


class DecisionCommentForm(forms.Form):
    street = forms.IntegerField(min_value=0, max_value=LARGEST_ID)
    text = NoteField("Comment", required=True)


@login_required
@require_POST
def send(request: HttpRequest, pk: int) -> HttpResponse:
    user, form = signed_in(request), SendForm(request.POST)
    hand = get_object_or_404(user.hands, pk=pk)
    student = form.is_valid() and user.enrolments.filter(classroom=form.cleaned_data["classroom"]).first()
    if not student:
        raise Refusal("not_in_class", "Choose a class that you are in.", "classroom")
    sent_hands.send(student=student, hand=hand, question=request.POST.get("question", ""))
    messages.success(request, "Your coach can now see this hand, without anyone’s name.")
    return redirect(hand)


@login_required
@require_safe
def inbox(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = selectors.coached_class(signed_in(request), pk)
    sent = sent_hands.sent_to(classroom.coach).filter(student__classroom=classroom).annotate(replies=Count("comments"))
    page = page_of(request, sent.order_by("is_seen", "-id"), HANDS_A_PAGE)
    return show(request, "sent_hands", classroom=classroom, tab="hands", size=classroom.students.count(), page=page)


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    sent = get_object_or_404(sent_hands.seen_by(user) if request.method != "POST" else sent_hands.sent_to(user), pk=pk)
    form = DecisionCommentForm(posted(request))
    if form.is_valid():
        with refusals_as_errors(form):
            made = sent_hands.comment(sent=sent, **form.cleaned_data)
            return redirect(f"{sent.get_absolute_url()}#street-{made.street + 1}")
    comments = list(sent.comments.all())
    sent_hands.mark_opened(sent=sent, by=user)
    context = {
        "hand": sent.hand,
        "report": HandReport(sent.hand, for_owner=user == sent.student.user),
        "comments": comments,
        "unfolded": {each.street for each in comments} | {getattr(form, "cleaned_data", {}).get("street")},
        "is_their_coach": user == sent.student.classroom.coach,
    }
    return show(request, "sent_hand", sent=sent, form=form, **context)


@login_required
@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    user = signed_in(request)
    sent = get_object_or_404(sent_hands.seen_by(user), pk=pk)
    sent.delete()
    if user != sent.student.user:
        return redirect("coaching:sent-hands", sent.student.classroom_id)
    messages.success(request, "Your coach no longer sees this hand.")
    return redirect(sent.hand)


@login_required
@require_POST
def delete_comment(request: HttpRequest, pk: int) -> HttpResponse:
    comment = sent_hands.comment_by(signed_in(request), pk)
    comment.delete()
    return redirect(f"{comment.sent.get_absolute_url()}#street-{comment.street + 1}")
