from typing import Final

from trainer.drills.models import MOST_HANDS

MOST_CLASSES: Final = 20  # that one player coaches
MOST_STUDENTS: Final = 200
MOST_STUDY_SETS: Final = 200
MOST_POSITIONS: Final = MOST_HANDS  # a set is done as one drill
MOST_DEALT: Final = 30  # at a time, as each is played out and then solved
MOST_ASSIGNMENTS: Final = 500  # of one class
MOST_COMMENTS: Final = 20  # on one answer, or one decision of a hand
MOST_SENT_HANDS: Final = 200  # by one student to one class
MOST_NAME_CHARACTERS: Final = 80
MOST_NOTE_CHARACTERS: Final = 2_000
HIGHEST_PASS_MARK: Final = 20
MOST_DAYS_AHEAD: Final = 366
