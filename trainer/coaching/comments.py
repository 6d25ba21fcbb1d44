"""A coach's comments on a student's answer, and the student's replies."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from trainer.accounts.models import User
from trainer.coaching.checks import clean_note, just_made, lock, require_coach, require_room
from trainer.coaching.limits import MOST_COMMENTS
from trainer.coaching.models import Assignment, Comment, Homework
from trainer.core.errors import Conflict, Refusal
from trainer.drills.models import Answer


def write(*, assignment: Assignment, answer: Answer, text: str) -> Comment:
    require_coach(assignment.classroom.coach)
    return _add(assignment, answer, text, is_reply=False)


def reply(*, assignment: Assignment, answer: Answer, text: str) -> Comment:
    if not answer.comments.exists():
        raise Conflict("no_comment", "There is no comment on this answer to reply to.")
    return _add(assignment, answer, text, is_reply=True)


@transaction.atomic
def _add(assignment: Assignment, answer: Answer, text: str, *, is_reply: bool) -> Comment:
    text = clean_note(text, "text")
    if not text:
        raise Refusal("empty_comment", "Write something first.", "text")
    lock(assignment)
    if repeated := just_made(answer.comments.filter(text=text, is_reply=is_reply)).first():
        return repeated
    require_room(answer.comments.all(), MOST_COMMENTS, "comments on an answer")
    return answer.comments.create(assignment=assignment, text=text, is_reply=is_reply)


def written_by(coach: User) -> QuerySet[Comment]:
    return Comment.objects.filter(assignment__classroom__coach=coach, is_reply=False)


def with_unread(user: User) -> QuerySet[Any]:
    """The student's assignments that have new comments, with their number as `unread`."""
    theirs = Assignment.objects.filter(homework__student__user=user)
    new = Q(comments__is_read=False, comments__is_reply=False, comments__answer__user=user)
    return theirs.filter(new).annotate(unread=Count("comments"))


def unread_replies(coach: User) -> QuerySet[Comment]:
    """From students who still have the assignment."""
    held = Homework.objects.filter(assignment=OuterRef("assignment"), student__user=OuterRef("answer__user"))
    return Comment.objects.filter(Exists(held), assignment__classroom__coach=coach, is_reply=True, is_read=False)


def mark_read(*, homework: Homework) -> None:
    _read(homework.assignment.comments.filter(answer__user=homework.student.user_id, is_reply=False))


def mark_replies_read(*, answer: Answer) -> None:
    _read(answer.comments.filter(is_reply=True))


def _read(comments: QuerySet[Comment]) -> None:
    unread = comments.filter(is_read=False)
    if unread.exists():  # even an update of no rows would wait for SQLite's write lock
        unread.update(is_read=True)
