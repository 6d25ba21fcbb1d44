"""Starting, extending and ending drill sessions."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone

from solver import InputError
from solver.study.grading import MISSES
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import Refusal
from trainer.drills import custom, daily, days, questions
from trainer.drills.custom import Filters
from trainer.drills.models import MOST_HANDS, DrillSession, Question
from trainer.drills.questions import Item

__all__ = ["Item", "deal_more", "finish", "retry_misses", "start_custom", "start_list", "start_today"]

Kind = DrillSession.Kind

FIRST_BATCH = 3
ENDLESS_BATCH = 8
STOCK_AHEAD = 3
NOT_REPEATED_WITHIN = 200  # hands of an endless drill


def todays_session(user: User) -> DrillSession | None:
    return DrillSession.objects.filter(user=user, kind=Kind.TODAY, day=days.today(user)).first()


@transaction.atomic
def start_today(*, user: User) -> DrillSession:
    """The day's one session, begun now if it has not been."""
    lock_player(user.pk)
    return todays_session(user) or _start(
        user, Kind.TODAY, "Today", daily.choose(user), "There is nothing to drill: no library is loaded on this server."
    )


def start_custom(*, user: User, filters: Filters, size: int | None = None, clock: int | None = None) -> DrillSession:
    """Without a size, it deals until the player stops; a drill of their own hands then covers up to MOST_HANDS."""
    ratelimit.NEW_DRILLS.check(user)
    endless = size is None and not filters.from_own_history
    count = size or (FIRST_BATCH if endless else MOST_HANDS)
    # Choosing may play out hands, so it stays outside the transaction.
    items = custom.choose(user=user, filters=filters, count=count, skip=set())
    title = custom.title_of(filters, user)
    fields = {"filters": filters.to_json(), "endless": endless, "clock": clock}
    return _start(user, Kind.CUSTOM, title, items, _why_empty(filters), **fields)


@transaction.atomic
def start_list(*, user: User, title: str, items: Sequence[Item], tag: str, return_url: str = "") -> DrillSession:
    """A session over exactly these hands, on any plan. One that has just these left is resumed."""
    lock_player(user.pk)
    wanted = [(item.spot.pk, item.item, item.note) for item in items]
    for earlier in DrillSession.objects.filter(user=user, tag=tag, finished_at=None):
        left = earlier.questions.filter(grade="").exclude(reason=Question.Reason.AGAIN)
        if list(left.values_list("spot_id", "item", "note")) == wanted:
            return earlier
        finish(session=earlier)
    return _start(user, Kind.LIST, title, items, "This list has no hands.", tag=tag, return_url=return_url)


def retry_misses(*, user: User, session: DrillSession) -> DrillSession:
    ratelimit.NEW_DRILLS.check(user)
    missed = session.questions.filter(grade__in=MISSES).exclude(reason=Question.Reason.AGAIN).select_related("spot")
    once_each = {(question.spot_id, question.item): question for question in missed[:MOST_HANDS]}
    why = "A miss that you asked to retry."
    items = [questions.repeat_of(question, Question.Reason.RETRY, why) for question in once_each.values()]
    kept = {"clock": session.clock, "tag": session.tag, "return_url": session.return_url}
    return _start(user, Kind.RETRY, "Retry my misses", items, "This session has no misses to retry.", **kept)


def finish(*, session: DrillSession) -> None:
    if session.finished_at is None:
        session.finished_at = timezone.now()
        session.save(update_fields=["finished_at"])


def deal_more(*, session: DrillSession, waiting: int | None = None) -> bool:
    """Tops up an endless drill, or ends it when nothing more fits or the plan no longer allows it.

    Returns whether it had to do either. `waiting` is the number of unanswered hands, if the caller knows it.
    """
    if not session.endless or session.finished_at or session.user is None:
        return False
    filters = Filters(**session.filters)
    # Fresh positions take time to deal and to solve, so they come one at a time and well ahead.
    ahead, batch = (STOCK_AHEAD, 1) if filters.from_stock else (1, ENDLESS_BATCH)
    unanswered = session.questions.filter(grade="")
    if (unanswered.count() if waiting is None else waiting) >= ahead:
        return False
    recent = list(session.questions.order_by("-number").values_list("spot__key", flat=True)[:NOT_REPEATED_WITHIN])
    items: list[Item] = []
    with suppress(Refusal, InputError, Http404):
        # A small pool comes round again, but not with the hand just seen unless that is all it has.
        for skip in (recent, recent[:1], []):
            items = items or custom.choose(user=session.user, filters=filters, count=batch, skip=set(skip))
    with transaction.atomic():
        lock_player(session.user_id)
        if items and unanswered.count() < ahead:
            questions.add(session, items)
        elif not unanswered.exists():
            finish(session=session)
    return True


@transaction.atomic
def _start(user: User, kind: Kind, title: str, items: Sequence[Item], if_empty: str, **fields: Any) -> DrillSession:
    if not items:
        raise InputError("no_hands", if_empty)
    session = DrillSession.objects.create(user=user, kind=kind, title=title[:200], day=days.today(user), **fields)
    questions.add(session, items)
    return session


def _why_empty(filters: Filters) -> str:
    if filters.to_json() == {"misses": True}:
        return "You have no misses to drill. They gather here as you practise."
    if filters.to_json() == {"saved": True}:
        return "You have no saved hands. Save one from a solve or a Trainer review."
    return "No hand fits all of these filters. Loosen one and try again."
