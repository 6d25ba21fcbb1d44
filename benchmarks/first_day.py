"""How many grades of a fresh install's daily sessions are final at once: `python -m benchmarks.first_day`.

No worker runs. The scripted player picks a set with a chance that falls as its estimated loss grows.
"""

import argparse
import math
import random
import time
from collections import Counter
from pathlib import Path
from typing import Any

import solver
from benchmarks.scratch import empty_install

ROOMS: dict[str, dict[str, Any] | None] = {
    "PPPoker Ultimate, three-handed": {
        "format": "ultimate",
        "house": {"fantasy_entry": [14, 15, 16, 16]},
        "players": 3,
    },
    "No room": None,
    "House rules that no shipped hand has, three-handed": {"format": "ultimate", "house": {"scoop": 2}, "players": 3},
}
TEMPERATURE = 0.5  # points for each opponent


def play(name: str, room: dict[str, Any] | None, rng: random.Random) -> None:
    from trainer.drills import answers, questions, sessions, spots
    from trainer.drills.models import Question
    from trainer.plans.services import create_account
    from trainer.rooms.services import create_room

    user = create_account(username=f"player{rng.getrandbits(32)}", plan="pro")
    if room:
        create_room(user=user, **room)
    started = time.process_time()
    session = sessions.start_today(user=user)
    dealing, queued = time.process_time() - started, spots.solve_spots.jobs().count()
    counts: Counter[str] = Counter()
    while (question := questions.current(session)) and question.reason != Question.Reason.AGAIN:
        position = question.position
        sets = solver.estimate(position, look_ahead=False).distinct
        chances = [math.exp(-each.loss / TEMPERATURE / len(position.opponents)) for each in sets]
        answer = answers.submit(user=user, drill=session.pk, board=str(rng.choices(sets, chances)[0].board)).answer
        counts.update(hands=1, solved=answer.spot.analysis.is_measured, final=not answer.provisional)
        session.refresh_from_db()
    spots.solve_spots.jobs().delete()
    print(
        f"{name}: {counts['final']} final grades of {counts['hands']}, {counts['solved']} on solved hands; "
        f"dealt in {dealing:.1f} CPU seconds, with {queued} solves queued",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=Path, help="Another folder of solved hands than the one that ships.")
    arguments = parser.parse_args()
    with empty_install():
        from trainer.drills import shipped
        from trainer.libraries.services import load_starter_libraries

        solver.warm_up()
        load_starter_libraries(only="pineapple")
        print(f"{shipped.load(arguments.hands or shipped.FOLDER):,} solved hands loaded")
        for name, room in ROOMS.items():
            play(name, room, random.Random(name))


if __name__ == "__main__":
    main()
