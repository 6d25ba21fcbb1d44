"""The pieces of the drill page that are drawn on the server and sent with an answer."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.template.loader import render_to_string

from solver.game.suits import relabel_result
from trainer.drills import days, payloads, spots
from trainer.drills.models import Answer, DrillSession, Question, Review, Stage
from trainer.libraries.links import opening_url
from trainer.libraries.selectors import usable_libraries
from trainer.ui.explain import explain

RECAP_HANDS = 6


def feedback_context(answer: Answer) -> dict[str, Any]:
    question = answer.question
    review = Review.objects.filter(user=answer.user_id or 0, key=answer.spot.key).first()
    again = question.session.questions.filter(reason=Question.Reason.AGAIN, spot=answer.spot_id, grade="")
    return {
        "answer": answer,
        **_runner_up(answer),
        "showing_opponents": any(board != "//" for board in answer.request["opponents"]),
        "opening_url": _opening_url(answer),
        "comes_back": review and days.ahead(review.due, days.today(answer.user)),
        "returns_in_session": answer.is_miss and not question.session.finished_at and again.exists(),
    }


def _opening_url(answer: Answer) -> str:
    """An assigned hand may come from a library that the player cannot open."""
    opening = answer.spot.opening
    library = opening and usable_libraries(answer.user or AnonymousUser()).filter(pk=opening.library_id).first()
    return opening_url(library, answer.request["hand"], answer.request["opponents"]) if library else ""


def _runner_up(answer: Answer) -> dict[str, Any]:
    """A player who found the best set learns more from the set that they beat than from their own again."""
    if answer.yours["board"] != answer.best["board"]:
        return {}
    measured = spots.candidates(answer.spot)
    if len(measured) < 2 or measured[0]["ev"] != answer.best["ev"]:  # the figures have been solved again since
        return {}
    second = relabel_result(measured[1], answer.question.suits)
    in_fantasy = answer.stage == Stage.FANTASYLAND
    why = explain(second, answer.best, answer.format, in_fantasy=in_fantasy, subject="The runner-up")
    return {"runner_up": second, "runner_up_why": why}


def recap_context(session: DrillSession) -> dict[str, Any]:
    answers = Answer.objects.filter(question__session=session).order_by("-question__number")
    return {"summary": payloads.summary_of(session), "answers": answers[:RECAP_HANDS]}


def for_answer(answer: Answer) -> dict[str, str]:
    session = answer.question.session
    return {
        "feedback": render_to_string("drills/_feedback.html", feedback_context(answer)),
        "recap": render_to_string("drills/_recap.html", recap_context(session)) if session.user_id else "",
    }
