"""A coach's comments on a student's answer."""

from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from trainer.accounts.models import User
from trainer.coaching.checks import clean_note, just_made, lock, require_coach, require_room
from trainer.coaching.limits import MOST_COMMENTS
from trainer.coaching.models import Assignment, Comment, Homework
from trainer.core.errors import Refusal
from trainer.drills.models import Answer


@transaction.atomic
def write(*, assignment: Assignment, answer: Answer, text: str) -> Comment:
    require_coach(assignment.classroom.coach)
    text = clean_note(text, "text")
    if not text:
        raise Refusal("empty_comment", "Write something first.", "text")
    lock(assignment)
    if repeated := just_made(answer.comments.filter(text=text)).first():
        return repeated
    require_room(answer.comments.all(), MOST_COMMENTS, "comments on an answer")
    return answer.comments.create(assignment=assignment, text=text)


def written_by(coach: User) -> QuerySet[Comment]:
    return Comment.objects.filter(assignment__classroom__coach=coach)


def with_unread(user: User) -> QuerySet[Any]:
    """The student's assignments that have new comments, with their number as `unread`."""
    theirs = Assignment.objects.filter(homework__student__user=user)
    return theirs.filter(comments__is_read=False, comments__answer__user=user).annotate(unread=Count("comments"))


def mark_read(*, homework: Homework) -> None:
    unread = homework.assignment.comments.filter(answer__user=homework.student.user_id, is_read=False)
    if unread.exists():  # even an update of no rows would wait for SQLite's write lock
        unread.update(is_read=True)
