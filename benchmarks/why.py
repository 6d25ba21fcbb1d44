"""How often a miss gets a tested cause, and how quickly: `python -m benchmarks.why [SECTION]`."""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

import solver
from solver.game.formats import FORMATS
from solver.game.position import Position
from solver.game.record import HandRecord, play_out, shuffled_deck
from solver.game.rules import parse_rules
from solver.study.grading import Verdict
from solver.study.why import Fault, diagnose
from solver.study.why.case import ESTIMATED_PART_ERROR, ESTIMATED_RATE_ERROR
from solver.study.why.diagnosis import moved_cards
from solver.study.why.tempting import tempting_misses
from solver.study.why.trials import Trial, estimates

ROLLOUTS = 400


def stage_of(position: Position) -> str:
    if position.kind != "street":
        return position.kind
    return "last street" if position.board.count + position.cards_to_place == 13 else "street"


def misses(seed: int) -> Iterator[tuple[Position, Verdict]]:
    """From the policy's hands, each format in turn. A third are three-handed, and one seat in six is in Fantasyland."""
    rng = random.Random(seed)
    for number in count():
        rules = parse_rules(list(FORMATS)[number % len(FORMATS)])
        counts = rules.format.fantasy_counts
        seats = range(3 if rng.random() < 1 / 3 else 2)
        fantasy = tuple(rng.choice(counts) if counts and rng.random() < 1 / 6 else 0 for _ in seats)
        record = play_out(
            HandRecord(rules, fantasy),
            shuffled_deck(rules, rng),
            lambda _, position: max((values := estimates(position)), key=values.__getitem__),
        )
        decisions = list(record.decisions())
        rng.shuffle(decisions)
        for decision in decisions:
            result = solver.estimate(decision.position)
            if plausible := list(tempting_misses(result)):
                yield decision.position, rng.choice(plausible)
                break


def coverage(how_many: int, seed: int) -> None:
    tested, faults, seconds, small = defaultdict(list), Counter(), [], []
    for position, verdict in islice(misses(seed), how_many):
        started = time.process_time()
        diagnosis = diagnose(position, verdict)
        seconds.append(time.process_time() - started)
        faults[diagnosis.fault.value] += 1
        for group in (
            "all",
            position.rules.format.key,
            f"({stage_of(position)})",
            f"{len(position.opponents) + 1} players",
        ):
            tested[group].append(diagnosis.fault != Fault.OTHER)
        if position.kind == "opening":
            small.append(moved_cards(verdict.yours.board, diagnosis.fix).bit_count() <= 2)
    print("misses | count | with a tested cause")
    for group, passed in sorted(tested.items()):
        print(f"{group} | {len(passed)} | {np.mean(passed):.1%}")
    print(", ".join(f"{fault} {number}" for fault, number in faults.most_common()))
    print(f"Opening misses that two cards mend: {np.mean(small):.0%}")
    print("Milliseconds of CPU: median {:.1f}, 95th percentile {:.1f}".format(*1000 * np.percentile(seconds, [50, 95])))


def read(how_many: int, seed: int) -> None:
    """Prints diagnoses, to be read as a player would."""
    for position, verdict in islice(misses(seed), how_many):
        diagnosis, asked = diagnose(position, verdict), position.to_json()
        print(f"{asked['format']}: {asked['hand']} to {asked['board']} | dead {asked['dead']} | {asked['opponents']}")
        for label, each in (("set ", verdict.yours), ("best", verdict.best)):
            print(f"  {label} {each.board}  fouls {each.foul_rate:.0%}, Fantasyland {each.fantasy_rate:.0%}")
        print(f"  {verdict.loss:.2f} {diagnosis.fault}: {diagnosis.text} {diagnosis.remedy}")


def errors(how_many: int, seed: int) -> None:
    """The error of an estimated gap in each figure, against rollouts of the same two sets."""
    found = defaultdict(list)
    open_face = (miss for miss in misses(seed) if miss[1].yours.is_estimate and miss[0].kind != "taiwanese")
    for position, verdict in islice(open_face, how_many):
        boards = (verdict.yours.board, verdict.best.board)
        rolled = solver.analyse(solver.SolveRequest(position, only=boards, rollouts=ROLLOUTS))
        for name in ("foul_rate", "fantasy_rate", "row_points", "royalty_net", "fantasy_net"):
            yours, best = (getattr(rolled.candidate_for(board), name) for board in boards)
            found[name].append((getattr(verdict.yours, name) - getattr(verdict.best, name), yours - best))
    print("figure | gaps past the threshold | of those, the rollouts agree in sign | 90% of errors are under")
    for name, pairs in found.items():
        estimated, measured = np.array(pairs).T
        quoted = abs(estimated) > (ESTIMATED_RATE_ERROR if name.endswith("rate") else ESTIMATED_PART_ERROR)
        agree = np.mean(estimated[quoted] * measured[quoted] > 0)
        print(f"{name} | {quoted.sum()} | {agree:.0%} | {np.percentile(abs(estimated - measured), 90):.3f}")


def confirmed(how_many: int, seed: int) -> None:
    """Runs each named cause's test again by rollouts, which do not share the network's errors."""

    def gap(trial: Trial) -> float:
        rolled = solver.analyse(
            solver.SolveRequest(trial.position, only=(trial.yours, trial.better), rollouts=ROLLOUTS)
        )
        return rolled.candidate_for(trial.better).ev - rolled.candidate_for(trial.yours).ev

    diagnosed = ((position, verdict, diagnose(position, verdict).trial) for position, verdict in misses(seed))
    gaps = np.array(
        [
            (gap(Trial(position, verdict.yours.board, verdict.best.board)), gap(trial))
            for position, verdict, trial in islice((each for each in diagnosed if each[2]), how_many)
        ]
    )
    before, after = gaps.T
    print(f"Of {len(gaps)} causes, by {ROLLOUTS} rollouts: the gap shrinks in {np.mean(after < before):.0%}", end=", ")
    print(f"and by half or more in {np.mean(before - after >= abs(before) / 2):.0%}")


def main() -> None:
    sections = {
        "coverage": (coverage, 1000),
        "read": (read, 60),
        "errors": (errors, 150),
        "confirmed": (confirmed, 100),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", nargs="?", choices=sections, default="coverage")
    parser.add_argument("--misses", type=int)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    solver.warm_up()
    run, usual = sections[options.section]
    run(options.misses or usual, options.seed)


if __name__ == "__main__":
    main()
