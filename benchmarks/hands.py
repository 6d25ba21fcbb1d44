"""How long an import takes, and its pages afterwards: `python -m benchmarks.hands`.

It runs in one process on a new SQLite database, and counts CPU time, so one worker process would take about as long.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import solver
from benchmarks.scratch import empty_install
from solver.game.board import Board
from solver.game.position import Position
from solver.game.record import HandRecord, Turn, play_out, shuffled_deck
from solver.game.rules import parse_rules
from solver.game.suits import SUIT_MAPS, relabel_board, relabel_cards

# As at recorded real-money tables.
THREE_HANDED = 1 / 3
IN_FANTASYLAND = 0.23
SLIPS = 0.3  # the share of sets that are the second best
HANDS_A_FILE = 25


def deals(rng: random.Random) -> Iterator[HandRecord]:
    """Each deal comes in all 24 orders of the suits, which saves playing them and not grading them."""

    def choose(seat: int, position: Position) -> Board:
        ranked = solver.estimate(position, top=4, look_ahead=False).distinct
        return ranked[min(rng.random() < SLIPS, len(ranked) - 1)].board

    rules = parse_rules("ultimate")
    while True:
        seats = range(3 if rng.random() < THREE_HANDED else 2)
        fantasy = tuple(rng.choice((14, 15, 16)) if rng.random() < IN_FANTASYLAND else 0 for _ in seats)
        record = play_out(HandRecord(rules, fantasy), shuffled_deck(rules, rng), choose)
        for suits in SUIT_MAPS[:24]:
            turns = (
                Turn(seat, relabel_board(board, suits), relabel_cards(out, suits)) for seat, board, out in record.turns
            )
            yield replace(record, turns=tuple(turns))


def timed(label: str, work: Callable[[], Any]) -> Any:
    started = time.process_time()
    result = work()
    print(f"{label:<34}{time.process_time() - started:7.2f} s", flush=True)
    return result


def run(count: int) -> None:
    from django.core.files.uploadedfile import SimpleUploadedFile
    from django.core.management import call_command
    from django.test import Client

    from tests.solver.histories import hh_file, hh_object
    from trainer.hands import batches, opponents
    from trainer.hands.models import Decision
    from trainer.jobs.worker import work_until_idle
    from trainer.plans.services import create_account

    call_command("migrate", verbosity=0)
    solver.warm_up()
    user, client, rng = create_account(username="bench", plan="pro"), Client(SERVER_NAME="localhost"), random.Random(1)
    client.force_login(user)
    client.get("/hands/")
    records = list(islice(deals(rng), count))
    rng.shuffle(records)  # so that no cache remembers a deal
    hands = [hh_object(record, rules="progressive17_nojokers") for record in records]
    files = [
        SimpleUploadedFile(f"{first}.hh", hh_file(*hands[first : first + HANDS_A_FILE]).encode())
        for first in range(0, count, HANDS_A_FILE)
    ]
    page = timed("The upload", lambda: client.post("/hands/import/", {"files": files}))["Location"]
    timed("Reading the hands", lambda: work_until_idle(batches.READ))
    timed("Grading them", lambda: work_until_idle(batches.LOOK))
    timed("The session's page", lambda: client.get(page))
    timed("A hand's page", lambda: client.get(user.hands.earliest("pk").get_absolute_url()))
    timed("The results' page", lambda: client.get("/hands/results/"))
    timed("Judging the opponents", lambda: work_until_idle(opponents.judge))
    timed("The opponents' page", lambda: client.get("/hands/opponents/"))
    print(f"{user.hands.count():,} hands, {Decision.objects.count():,} decisions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=240)
    arguments = parser.parse_args()
    with empty_install():
        run(arguments.hands)


if __name__ == "__main__":
    main()
