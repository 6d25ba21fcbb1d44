"""The pieces of the drill page that are drawn on the server and sent with an answer."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from solver.study.grading import Verdict
from trainer.drills import days, payloads, spots
from trainer.drills.models import Answer, DrillSession, Question, Review
from trainer.libraries.files import table_of
from trainer.libraries.selectors import usable_libraries

RECAP_HANDS = 6


def feedback_context(answer: Answer) -> dict[str, Any]:
    question, verdict = answer.question, answer.verdict
    review = Review.objects.filter(user=answer.user_id or 0, key=answer.spot.key).first()
    again = question.session.questions.filter(reason=Question.Reason.AGAIN, spot=answer.spot_id, grade="")
    return {
        "answer": answer,
        "position": answer.position,
        "verdict": verdict,
        "diagnosis": answer.diagnosis,
        "analysis": answer.spot.analysis,
        "user": answer.user,
        "set": verdict.yours.board,
        **_runner_up(answer, verdict),
        "showing_opponents": any(board != "//" for board in answer.request["opponents"]),
        "opening_url": _opening_url(answer),
        "comes_back": review and days.ahead(review.due, days.today(answer.user)),
        "returns_in_session": answer.is_miss and not question.session.finished_at and again.exists(),
    }


def _opening_url(answer: Answer) -> str:
    """An assigned hand may come from a library that the player cannot open."""
    opening = answer.spot.opening_id
    library = opening and usable_libraries(answer.user or AnonymousUser()).filter(openings=opening).first()
    return library.opening_url(**table_of(answer.position)) if library else ""


def _runner_up(answer: Answer, verdict: Verdict) -> dict[str, Any]:
    """A player who found the best set learns more from the set that they beat than from their own again."""
    if verdict.yours.board != verdict.best.board or answer.spot.withheld:
        return {}
    measured = spots.figures(answer.spot).measured
    if len(measured) < 2 or measured[0].ev != verdict.best.ev:  # another set has taken the lead since
        return {}
    return {"runner_up": measured[1].relabel(answer.question.suits)}


def recap_context(session: DrillSession) -> dict[str, Any]:
    answers = Answer.objects.filter(question__session=session).order_by("-question__number")
    return {"summary": payloads.summary_of(session), "answers": answers[:RECAP_HANDS]}


def for_answer(answer: Answer) -> dict[str, str]:
    session = answer.question.session
    return {
        "feedback": render_to_string("drills/_feedback.html", feedback_context(answer)),
        "recap": render_to_string("drills/_recap.html", recap_context(session)) if session.user_id else "",
    }
