"""The pieces of the drill page that are drawn on the server and sent with an answer."""

from typing import Any

from django.template.loader import render_to_string

from trainer.drills import days, payloads
from trainer.drills.models import Answer, DrillSession, Question, Review
from trainer.libraries.links import opening_url

RECAP_HANDS = 6


def feedback_context(answer: Answer) -> dict[str, Any]:
    question, opening = answer.question, answer.spot.opening
    review = Review.objects.filter(user=answer.user_id or 0, key=answer.spot.key).first()
    again = question.session.questions.filter(reason=Question.Reason.AGAIN, spot=answer.spot_id, grade="")
    return {
        "answer": answer,
        "showing_opponents": any(board != "//" for board in answer.request["opponents"]),
        "opening_url": opening and opening_url(opening.library, answer.request["hand"], answer.request["opponents"]),
        "comes_back": review and days.ahead(review.due, days.today(answer.user)),
        "returns_in_session": answer.is_miss and not question.session.finished_at and again.exists(),
    }


def recap_context(session: DrillSession) -> dict[str, Any]:
    answers = Answer.objects.filter(question__session=session).order_by("-question__number")
    return {"summary": payloads.summary_of(session), "answers": answers[:RECAP_HANDS]}


def for_answer(answer: Answer) -> dict[str, str]:
    session = answer.question.session
    return {
        "feedback": render_to_string("drills/_feedback.html", feedback_context(answer)),
        "recap": render_to_string("drills/_recap.html", recap_context(session)) if session.user_id else "",
    }
