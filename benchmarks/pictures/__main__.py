"""How much of a screenshot is read rightly, and how soon.

    python -m benchmarks.pictures --fonts FOLDER [--tables 20]
    python -m benchmarks.pictures --real FOLDER

`--fonts` must hold none that the reader was trained in. `--real` has pictures and a labels.jsonl, each line of which
gives a `file` and its `cards`, and for an Open-Face table its `boards`, `hand` and `discards`.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.pictures.tables import WEAR, deal, draw
from solver import InputError
from solver.pictures.drawing import Fonts, pick
from solver.pictures.reading import Reading, read_picture


def judge(content, label):
    started = time.process_time()
    try:
        reading = read_picture(content)
    except InputError:
        reading = Reading([], [], [], [], [])
    seconds, wrong = time.process_time() - started, set(reading.cards) - set(label["cards"])
    counts = Counter(cards=len(label["cards"]), right=len(reading.cards) - len(wrong), wrong=len(wrong))
    counts.update(unmarked=len(wrong - set(reading.unsure)), unsure=len(reading.unsure))
    if "boards" in label:
        boards = [[row.split() for row in board.split("/")] for board in label["boards"]]
        meant, found = (
            places(boards, label["hand"], label["discards"]),
            places(reading.boards, reading.hand, reading.dead),
        )
        counts.update(tables=1, whole=meant == found, to_place=len(meant), placed=len(meant & found))
    return counts, seconds


def places(boards, hand, dead):
    rows = {(seat, at): row for seat, board in enumerate(reversed(boards)) for at, row in enumerate(board)}
    return {(place, card) for place, row in (rows | {"hand": hand, "dead": dead}).items() for card in row}


def report(name, results):
    total = sum((counts for counts, _ in results), Counter())
    cards, seconds = total["cards"], [seconds for _, seconds in results]
    print(
        f"{name:<22}{cards:>5} cards: {total['right'] / cards:6.1%} read, {total['wrong'] / cards:5.1%} wrong "
        f"({total['unmarked']} unmarked), {total['unsure'] / cards:5.1%} marked; "
        f"{total['placed']}/{total['to_place']} in place, {total['whole']}/{total['tables']} tables whole; "
        f"{np.median(seconds):.2f} s, at most {max(seconds):.2f}"
    )


def drawn(fonts, wear, seed):
    rng = np.random.default_rng([WEAR.index(wear), seed])
    label = deal(rng, pick(rng, (2, 3)), pick(rng, (5, 7, 9, 11, 13, 13, 13)))
    return draw(rng, fonts, label, wear), label


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--fonts", type=Path)
    parser.add_argument("--real", type=Path)
    parser.add_argument("--tables", type=int, default=20, help="of each kind")
    parser.add_argument("--seed", type=int, default=1000)
    asked = parser.parse_args()
    if not asked.fonts and not asked.real:
        parser.error("give --fonts or --real")
    for line in (asked.real / "labels.jsonl").read_text().splitlines() if asked.real else ():
        label = json.loads(line)
        report(label["file"], [judge((asked.real / label["file"]).read_bytes(), label)])
    if asked.fonts:
        fonts, seeds = Fonts(asked.fonts), range(asked.seed, asked.seed + asked.tables)
        for wear in WEAR:
            report(wear, [judge(*drawn(fonts, wear, seed)) for seed in seeds])


if __name__ == "__main__":
    main()
