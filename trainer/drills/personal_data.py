from trainer.accounts.export import Exported
from trainer.drills.models import Answer, DrillSession, PracticeDay, Question, Review, Routine

TABLES = [
    Exported(DrillSession, by="user", without=["deal"]),
    Exported(
        Question,
        by="session__user",
        without=["note"],
        more=lambda question: {"note": question.note if question.grade else ""},  # It would give the answer away.
    ),
    Exported(Answer, by="user"),
    Exported(Review, by="user", more=lambda review: {"position": review.spot.request}, related=["spot"]),
    Exported(PracticeDay, by="user"),
    Exported(Routine, by="user"),
]
