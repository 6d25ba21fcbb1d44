"""What pages and the API both say about a session and about Today."""

from typing import Any

from django.db.models import Avg, Count, Q

from solver.study.grading import MISSES, Grade
from trainer.accounts.models import User
from trainer.analysis import levels
from trainer.core.replies import drawn
from trainer.drills import daily, days, level_tests, progress, questions, sessions, whole_hand
from trainer.drills.models import Answer, DrillSession, Question
from trainer.drills.serializers import DrillSerializer


def session_payload(session: DrillSession, place: questions.Place | None = None) -> dict[str, Any]:
    return drawn(DrillSerializer, place or questions.place_of(session))


def summary_of(session: DrillSession) -> dict[str, Any]:
    """How the session went, leaving out the returns of its misses."""
    answers = Answer.objects.filter(question__session=session).exclude(question__reason=Question.Reason.AGAIN)
    totals = answers.aggregate(
        hands=Count("id"),
        mean_loss=Avg("loss"),
        mean_seconds=Avg("seconds"),
        over_time=Count("id", filter=Q(late=True)),
        unsure=Count("id", filter=Q(sure=False)),
        waiting=Count("id", filter=Q(provisional=True)),
        **{grade.value: Count("id", filter=Q(grade=grade, sure=True)) for grade in Grade},
    )
    return {
        "hands": totals["hands"],
        "loss": totals["mean_loss"],
        "seconds": totals["mean_seconds"],
        "late": totals["over_time"],
        "unsure": totals["unsure"],
        "provisional": totals["waiting"],
        "misses": sum(totals[grade] for grade in MISSES),
        "grades": {grade.value: totals[grade] for grade in Grade},
    }


def detail_payload(session: DrillSession) -> dict[str, Any]:
    return session_payload(session) | {"summary": summary_of(session), "showdown": whole_hand.showdown(session)}


def today_payload(user: User, terms: daily.Terms) -> dict[str, Any]:
    session = sessions.todays_session(user, terms)
    outlook = daily.outlook(user, session)
    return {
        "day": days.today(user),
        "streak": days.streak(user),
        "hands": outlook.hands,
        "due": outlook.due,
        "reviews": outlook.reviews,
        "room": terms.room.name,
        "topic": terms.topic,
        "headline": progress.headline(user),
        **progress.standing(levels.record_of(user)),
        "test": level_tests.offer_in(user, terms),
        "drill": session and detail_payload(session),
    }
