"""What a device stores: today's session, homework, the drills that are open, and new hands for the days ahead."""

from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet

from solver import InputError
from solver.game.suits import SUIT_MAPS
from trainer.accounts.models import User
from trainer.coaching import homework
from trainer.core import chance
from trainer.core.replies import drawn
from trainer.drills import daily, days, questions, sessions, spots
from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review, Spot
from trainer.drills.serializers import DrillQuestionSerializer
from trainer.jobs.models import Queue
from trainer.jobs.preparing import Json, slow
from trainer.offline import figures, tickets
from trainer.offline.models import Reserve

DAYS_AHEAD = 2
MOST_OPEN_DRILLS = 5
MOST_ASSIGNMENTS = 3

Kind = DrillSession.Kind


def pack(user: User) -> dict[str, Any]:
    asked = {"user": user.pk, "day": str(days.today(user)), "terms": daily.terms_of(user).to_json()}
    _deal(asked, lane=user.pk, queue=Queue.WATCHED)
    terms, mine = daily.terms_of(user), DrillSession.objects.filter(user=user)
    today = sessions.todays_session(user, terms)
    left_open = mine.filter(finished_at=None, endless=False).exclude(kind=Kind.TODAY)
    wanted = [today, *_assigned(user, left_open), *left_open[:MOST_OPEN_DRILLS]]
    drills = [_begun(user, session) for session in dict.fromkeys(wanted) if session]
    return {"account": str(user.pk), "zone": str(user.zone), "drills": drills + _ahead(user, terms, today)}


@slow("offline.pack", "Dealing hands for this device", often_quick=True)
def _deal(asked: Json) -> None:
    """The pack is drawn afterwards, as one that a worker drew might be out of date by the time it is fetched."""
    user = User.objects.get(pk=asked["user"])
    terms = daily.terms_of(user)
    today = sessions.todays_session(user, terms)
    # A newcomer has yet to name their game and say whether they know it, so no session is begun for them unasked.
    if not today and _is_regular(user):
        with suppress(InputError):
            today = sessions.start_today(user=user)
    _reserved(user, terms, today, len(_days_ahead(user, today)) * terms.hands)


def _is_regular(user: User) -> bool:
    return PracticeDay.objects.filter(user=user).exists()


def _days_ahead(user: User, today: DrillSession | None) -> range:
    """Counted from today."""
    return range(1, DAYS_AHEAD + 1) if _is_regular(user) else range(0 if today else 1)


def _assigned(user: User, left_open: QuerySet[DrillSession]) -> list[DrillSession]:
    """The homework that is due soonest. Dealing it is not starting it: a coach sees only answers."""
    unfinished = [standing for standing in homework.to_do(user) if not standing.is_finished][:MOST_ASSIGNMENTS]
    return [
        left_open.filter(tag=standing.assignment.tag).first() or homework.start(homework=standing.homework)
        for standing in unfinished
    ]


def _begun(user: User, session: DrillSession) -> dict[str, Any]:
    asked = list(session.questions.select_related("spot"))
    given = Answer.objects.filter(question__session=session).only("question", "grade", "sure", "loss", "provisional")
    results = {
        each.question_id: {
            "grade": each.mark,
            "loss": each.loss,
            "miss": each.is_miss,
            "provisional": each.provisional,
        }
        for each in given
    }
    drill = _drill(user, session.pk, session.day, asked, results)
    drill |= {"title": session.title, "clock": session.clock, "page": session.return_url}
    drill["single_pass"] = not session.repeats_misses
    return drill if session.kind == Kind.TODAY else drill | {"key": f"drill-{session.pk}", "day": None}


def _drill(user: User, pk: int | None, day: date, asked: list[Question], results: dict[int, Any]) -> dict[str, Any]:
    hands = [
        {
            "place": place,
            "name": f"{question.spot_id}.{question.item}",
            "question": drawn(DrillQuestionSerializer, question),
            "position": question.position.to_json(),
            "assigned": question.item is not None,
            "note": question.note if may_store else "",
            "figures": figures.name_of(question) if may_store else None,
            "result": results.get(question.pk),
        }
        for place, (question, may_store) in enumerate(zip(asked, figures.may_be_stored(user, asked), strict=True))
    ]
    spots.solve_in_stock([each.spot for each in asked if not each.grade], user=user)  # a device cannot test a set
    ticket = tickets.write(user, pk, day, asked)
    return {"key": f"day-{day}", "id": pk, "day": day, "title": "Today", "ticket": ticket, "hands": hands}


def _ahead(user: User, terms: daily.Terms, today: DrillSession | None) -> list[dict[str, Any]]:
    ahead = _days_ahead(user, today)
    reserved, drills = _reserved(user, terms, today, len(ahead) * terms.hands), []
    for at, days_on in enumerate(ahead):
        day, share = days.today(user) + timedelta(days=days_on), reserved[at * terms.hands :][: terms.hands]
        # Suits that stay the same keep the figures on the device good.
        items = [questions.Item(spot, suits=SUIT_MAPS[spot.pk % len(SUIT_MAPS)]) for spot in share]
        if asked := [questions.unsaved(DrillSession(), number, item) for number, item in enumerate(items, 1)]:
            drills.append(_drill(user, None, day, asked, {}))
    return drills


def _reserved(user: User, terms: daily.Terms, today: DrillSession | None, count: int) -> list[Spot]:
    if not count:
        return []
    in_today = set(today.questions.values_list("spot__key", flat=True)) if today else set()
    reserve = Reserve.objects.get_or_create(user=user)[0]
    stored = Spot.objects.in_bulk(reserve.spots if reserve.terms == terms.to_json() else [])
    seen = Review.objects.filter(user=user, key__in=[spot.key for spot in stored.values()])
    used = in_today | set(seen.values_list("key", flat=True))
    kept = [stored[pk] for pk in reserve.spots if pk in stored and stored[pk].key not in used]
    if (lacking := count - len(kept)) > 0:
        dealt = daily.new_hands(user, terms, lacking, used | {spot.key for spot in kept}, chance.generator())
        kept += [item.spot for item in dealt if item.reason == Question.Reason.NEW]
        Reserve.objects.filter(pk=reserve.pk).update(terms=terms.to_json(), spots=[spot.pk for spot in kept])
    return kept
