"""Ways to answer a drill with a set of known quality."""

import solver
from solver.game.suits import relabel_text
from trainer.drills import answers, questions, spots
from trainer.drills.models import DrillSession


def board_for(session, how="best"):
    """A set for the current hand as shown: "best", "worst" by the policy, or a rank among the measured sets."""
    question = questions.current(DrillSession.objects.get(pk=session.pk))
    if how == "worst":
        board = solver.solve(question.spot.request | {"effort": "instant"})["candidates"][-1]["board"]
    else:
        board = str(spots.figures(question.spot).measured[0 if how == "best" else how].board)
    return relabel_text(board, question.suits)


def answer_current(session, how="best", **given):
    session.refresh_from_db()
    graded = answers.submit(user=session.user, drill=session.pk, board=board_for(session, how), **given)
    session.refresh_from_db()
    return graded.answer


def saved_spot(user, request, analysis=None):
    return spots.from_player([(solver.parse_request(request).position, analysis)], user=user)[0]
