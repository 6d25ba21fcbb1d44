"""Hands that students send to their coach, and the coach's comments on their decisions."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404

from trainer.accounts.models import User
from trainer.coaching.checks import clean_note, just_made, lock, require_coach, require_room
from trainer.coaching.limits import MOST_COMMENTS, MOST_SENT_HANDS
from trainer.coaching.models import HandComment, SentHand, Student
from trainer.core.errors import Conflict, Refusal
from trainer.hands.models import Hand


def sent_to(coach: User) -> QuerySet[SentHand]:
    return _listed(Q(student__classroom__coach=coach))


def sent_by(user: User) -> QuerySet[SentHand]:
    return _listed(Q(student__user=user))


def seen_by(user: User) -> QuerySet[SentHand]:
    return _listed(Q(student__classroom__coach=user) | Q(student__user=user))


def _listed(whose: Q) -> QuerySet[SentHand]:
    return SentHand.objects.filter(whose).select_related("student__user", "student__classroom__coach", "hand")


def comment_by(coach: User, pk: int) -> HandComment:
    return get_object_or_404(HandComment, sent__student__classroom__coach=coach, pk=pk)


def with_unread(user: User) -> QuerySet[SentHand]:
    """The student's hands that have new comments, with their number as `unread`."""
    return sent_by(user).filter(comments__is_read=False).annotate(unread=Count("comments"))


@transaction.atomic
def send(*, student: Student, hand: Hand, question: str = "") -> tuple[SentHand, bool]:
    """The sent hand, and whether it is new. Sending it again changes only the question."""
    question = clean_note(question, "question")
    lock(student)
    if sent := student.sent_hands.filter(hand=hand).first():
        if question and question != sent.question:
            sent.question, sent.is_seen = question, False
            sent.save()
        return sent, False
    if student.sent_hands.count() >= MOST_SENT_HANDS:
        raise Conflict("limit_reached", f"You have sent this coach {MOST_SENT_HANDS} hands. Take one back first.")
    return student.sent_hands.create(hand=hand, question=question), True


@transaction.atomic
def comment(*, sent: SentHand, street: int, text: str) -> HandComment:
    require_coach(sent.student.classroom.coach)
    if not (text := clean_note(text, "text")):
        raise Refusal("empty_comment", "Write something first.", "text")
    if not sent.hand.decisions.filter(street=street).exists():
        raise Refusal("no_such_street", "The student made no such decision in this hand.", "street")
    lock(sent)
    same_decision = sent.comments.filter(street=street)
    if repeated := just_made(same_decision.filter(text=text)).first():
        return repeated
    require_room(same_decision, MOST_COMMENTS, "comments on a decision")
    return sent.comments.create(street=street, text=text)


def mark_opened(*, sent: SentHand, by: User) -> None:
    """Even an update of no rows would wait for SQLite's write lock, so it looks first."""
    if by == sent.student.classroom.coach and not sent.is_seen:
        SentHand.objects.filter(pk=sent.pk).update(is_seen=True)
    if by == sent.student.user and (unread := sent.comments.filter(is_read=False)).exists():
        unread.update(is_read=True)
