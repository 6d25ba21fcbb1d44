"""Starting, extending and ending drill sessions."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from solver import InputError
from solver.study.grading import MISSES
from trainer.accounts.locks import lock_player
from trainer.accounts.models import User
from trainer.core import chance, ratelimit
from trainer.core.errors import Conflict, Refusal
from trainer.drills import custom, daily, days, questions, whole_hand
from trainer.drills.filters import GATES, Filters, settled
from trainer.drills.models import MOST_HANDS, DrillSession, Question
from trainer.drills.questions import Item
from trainer.jobs.preparing import Json, in_the_background, slow

Kind = DrillSession.Kind

NOT_REPEATED_WITHIN = 200  # hands of an endless drill
MOST_UNFINISHED = 5  # listed at once


class _Pace(NamedTuple):
    """How an endless drill is topped up."""

    first: int
    ahead: int
    batch: int


def _pace(filters: Filters) -> _Pace:
    """Dealt positions take time to solve, so they come well ahead of need."""
    if filters.library:
        return _Pace(first=3, ahead=1, batch=8)
    return (
        _Pace(first=6, ahead=3, batch=4)
        if filters.kind in GATES or filters.fault
        else _Pace(first=12, ahead=3, batch=8)
    )


def todays_session(user: User, terms: daily.Terms | None = None) -> DrillSession | None:
    """If the player's room or settings have changed since it was dealt, its remaining hands are dealt again."""
    session = days.todays_session(user)
    if not (session and session.filters):
        return session
    terms = terms or daily.terms_of(user)
    return session if session.filters == terms.to_json() else _dealt_today(user, terms, session)


def start_today(*, user: User) -> DrillSession:
    """The day's one session: begun if it has not been, and taken up again if it was ended early."""
    terms = daily.terms_of(user)
    session = todays_session(user, terms)
    return reopened(session) if session else _dealt_today(user, terms, None)


def _dealt_today(user: User, terms: daily.Terms, stale: DrillSession | None) -> DrillSession:
    asked = {"user": user.pk, "day": str(days.today(user)), "terms": terms.to_json(), "after": _last_number(stale)}
    return get_object_or_404(user.drill_sessions, pk=_deal_today(asked, lane=user.pk))


def _last_number(session: DrillSession | None) -> int | None:
    """It goes in what is asked for, so that no earlier deal passes for this one."""
    return session.questions.aggregate(last=Max("number"))["last"] if session else None


@slow("drills.today", "Dealing today’s hands", often_quick=True)
def _deal_today(asked: Json) -> int:
    user = User.objects.get(pk=asked["user"])
    terms = daily.terms_of(user)
    if session := days.todays_session(user):
        return (session if session.filters == terms.to_json() else _deal_again(session, user, terms)).pk
    items = daily.choose(
        user, terms, terms.hands, set(), chance.generator()
    )  # it may play out hands, so it holds no lock
    with transaction.atomic():
        lock_player(user.pk)
        if_empty = "There is no hand to deal you just now. Try again later, or change the session's settings."
        session = days.todays_session(user) or start(
            user, Kind.TODAY, "Today", items, if_empty, filters=terms.to_json()
        )
    return session.pk


def reopened(session: DrillSession) -> DrillSession:
    """If it was ended early."""
    if session.finished_at and session.questions.filter(grade="").exists():
        session.finished_at = None
        session.save(update_fields=["finished_at"])
    return session


def _deal_again(session: DrillSession, user: User, terms: daily.Terms) -> DrillSession:
    hands = session.questions.exclude(reason=Question.Reason.AGAIN)
    done = list(hands.exclude(grade="").values_list("spot__key", flat=True))
    items = daily.choose(user, terms, terms.hands - len(done), set(done), chance.generator())
    with transaction.atomic():
        lock_player(user.pk)
        session.refresh_from_db()
        if session.filters == terms.to_json():  # another tab was first
            return session
        waiting = session.questions.filter(grade="")
        ended_early = session.finished_at is not None and waiting.exists()
        stale = list(hands.filter(grade="").values_list("pk", flat=True))
        # Added first, so that no number is used twice and an open tab cannot answer the wrong hand.
        questions.add(session, items)
        Question.objects.filter(pk__in=stale).delete()
        if not ended_early:
            session.finished_at = None if waiting.exists() else session.finished_at or timezone.now()
        session.filters = terms.to_json()
        session.save(update_fields=["filters", "finished_at"])
    return session


def start_custom(*, user: User, filters: Filters, size: int | None = None, clock: int | None = None) -> DrillSession:
    """Without a size, it deals until the player stops; a drill of their own hands then covers up to MOST_HANDS."""
    asked = {"user": user.pk, "filters": settled(filters, user).to_json(), "size": size, "clock": clock}
    dealt = _deal_custom(asked, lane=user.pk, charge=lambda: ratelimit.NEW_DRILLS.check(user))
    return get_object_or_404(user.drill_sessions, pk=dealt)


@slow("drills.custom", "Dealing your hands", often_quick=True)
def _deal_custom(asked: Json) -> int:
    user, filters, size = User.objects.get(pk=asked["user"]), Filters(**asked["filters"]), asked["size"]
    fields: dict[str, Any] = {"filters": asked["filters"], "clock": asked["clock"]}
    rng = chance.generator()
    # Choosing may play out hands, so it stays outside the transaction.
    if filters.kind == "hand" and not filters.from_own_history:
        fields["deal"], items = whole_hand.begin(user=user, filters=filters, rng=rng)
        fields["endless"] = True
    else:
        fields["endless"] = size is None and not filters.from_own_history
        count = size or (_pace(filters).first if fields["endless"] else MOST_HANDS)
        items = custom.choose(user=user, filters=filters, count=count, skip=set(), rng=rng)
    return start(user, Kind.CUSTOM, custom.title_of(filters, user), items, _why_empty(filters), **fields).pk


def start_again(*, user: User, session: DrillSession) -> DrillSession:
    """Another custom drill like this one."""
    if session.kind != Kind.CUSTOM:
        raise Conflict("not_custom", "Only a drill that you built can be dealt again.")
    filters = Filters(**session.filters)
    size = (
        None if session.endless or filters.misses else session.questions.exclude(reason=Question.Reason.AGAIN).count()
    )
    return start_custom(user=user, filters=filters, size=size, clock=session.clock)


def unfinished(user: User, *, besides: int | None = None) -> list[DrillSession]:
    """The latest that were left open. Assigned work and a test have their own places on Today."""
    left = DrillSession.objects.filter(user=user, finished_at=None).exclude(kind__in=[Kind.LIST, Kind.TEST])
    return list(left.exclude(pk=besides or 0).defer("deal")[:MOST_UNFINISHED])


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
    return start(user, Kind.LIST, title, items, "This list has no hands.", tag=tag, return_url=return_url)


def retry_misses(*, user: User, session: DrillSession) -> DrillSession:
    ratelimit.NEW_DRILLS.check(user)
    missed = session.questions.filter(grade__in=MISSES).exclude(reason=Question.Reason.AGAIN).select_related("spot")
    once_each = {(question.spot_id, question.item): question for question in missed[:MOST_HANDS]}
    why = "A miss that you asked to retry."
    items = [questions.repeat_of(question, Question.Reason.RETRY, why) for question in once_each.values()]
    kept = {"clock": session.clock, "tag": session.tag, "return_url": session.return_url}
    return start(user, Kind.RETRY, "Retry my misses", items, "This session has no misses to retry.", **kept)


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
    if session.deal:
        return _next_street(session, session.user)
    waiting = session.questions.filter(grade="").count() if waiting is None else waiting
    if waiting >= _pace(Filters(**session.filters)).ahead:
        return False
    asked = {"session": session.pk, "after": _last_number(session), "dry": not waiting}
    with in_the_background() if waiting else nullcontext():
        _top_up(asked, lane=session.user_id)
    session.refresh_from_db(fields=["finished_at"])
    return True


@slow("drills.more", "Dealing more hands", often_quick=True)
def _top_up(asked: Json) -> None:
    session = DrillSession.objects.select_related("user").filter(pk=asked["session"]).first()
    if session is None or session.user is None:
        return
    filters, unanswered = Filters(**session.filters), session.questions.filter(grade="")
    _, ahead, batch = _pace(filters)
    recent = list(session.questions.order_by("-number").values_list("spot__key", flat=True)[:NOT_REPEATED_WITHIN])
    items: list[Item] = []
    rng = chance.generator()
    with suppress(Refusal, InputError, Http404):
        # A small pool comes round again, but not with the hand just seen unless that is all it has.
        for skip in (recent, recent[:1], []):
            items = items or custom.choose(user=session.user, filters=filters, count=batch, skip=set(skip), rng=rng)
    with transaction.atomic():
        lock_player(session.user_id)
        if items and unanswered.count() < ahead:
            questions.add(session, items)
        elif not unanswered.exists():
            finish(session=session)


def _next_street(session: DrillSession, user: User) -> bool:
    last = session.questions.select_related("answer").latest("number")
    if not last.grade:
        return False
    session.refresh_from_db(fields=["deal"])
    if session.deal["asked"] != last.number:  # another request has just dealt it
        return True
    deal, items = whole_hand.after(session, last.answer.verdict.yours.board, user)
    with transaction.atomic():
        lock_player(user.pk)
        if DrillSession.objects.filter(pk=session.pk, deal__asked=last.number).update(deal=deal):
            questions.add(session, items)
        session.deal = deal
        if not items:
            finish(session=session)
    return True


@transaction.atomic
def start(user: User, kind: Kind, title: str, items: Sequence[Item], if_empty: str, **fields: Any) -> DrillSession:
    if not items:
        raise InputError("no_hands", if_empty)
    now = timezone.now()
    fields |= {"created_at": now, "day": days.day_of(now, user)}
    session = DrillSession.objects.create(user=user, kind=kind, title=title[:200], **fields)
    questions.add(session, items)
    return session


def _why_empty(filters: Filters) -> str:
    if filters.to_json() == {"misses": True}:
        return "You have no misses to drill. They gather here as you practise."
    if filters.to_json() == {"saved": True}:
        return "You have no saved hands. Save one from a solve or a Trainer review."
    if filters.fault:
        return "No hand that tempts this fault came up in the deal. Try again."
    return "No hand fits all of these filters. Loosen one and try again."
