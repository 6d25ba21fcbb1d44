"""How well and how quickly misses are explained: `python -m benchmarks.why [SECTION] [--histories FOLDER]`."""

import argparse
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import numpy as np

import solver
from solver.game.formats import FORMATS
from solver.game.histories import PlayedHand, read_history
from solver.game.position import Position
from solver.game.record import HandRecord, play_out, shuffled_deck
from solver.game.rules import parse_rules
from solver.result import RATES
from solver.search import rollouts
from solver.search.judges import PLAIN, StreetJudge
from solver.study.grading import Verdict, judge
from solver.study.review import choices
from solver.study.why import Fault, diagnose, gambles
from solver.study.why.case import ESTIMATED_PART_ERROR, ESTIMATED_RATE_ERROR, Case
from solver.study.why.diagnosis import moved_cards
from solver.study.why.tempting import tempting_misses
from solver.study.why.trials import Trial, estimates

ROLLOUTS = 400
Misses = Iterable[tuple[Position, Verdict]]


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


def real_misses(folder: Path) -> Iterator[tuple[Position, Verdict]]:
    """Those of the recorder's opponents in a folder of `.hh` files, where their discards are known."""
    hands = (each for file in sorted(folder.glob("*.hh")) for each in read_history(file.read_bytes()))
    for hand in (each for each in hands if isinstance(each, PlayedHand)):
        seats = (seat for seat in range(len(hand.record.fantasy)) if seat != hand.seat)
        for choice in (each for seat in seats for each in choices(hand.record, seat) if not each.stand_ins):
            if (verdict := judge(solver.estimate(choice.position), choice.board)).is_miss:
                yield choice.position, verdict


def rolled_gap(trial: Trial) -> float:
    rolled = solver.analyse(solver.SolveRequest(trial.position, only=(trial.yours, trial.better), rollouts=ROLLOUTS))
    return rolled.candidate_for(trial.better).ev - rolled.candidate_for(trial.yours).ev


def is_gamble(verdict: Verdict) -> bool:
    """By the figures alone: one set reaches Fantasyland in a tenth more of its hands, and fouls more often too."""
    entries, fouls = (getattr(verdict.yours, name) - getattr(verdict.best, name) for name in RATES[::-1])
    return abs(entries) >= 0.1 and entries * fouls > 0 and abs(fouls) >= 0.05 and verdict.yours.foul_rate < 1


def filed(found: Misses) -> None:
    told = [
        (diagnose(position, verdict))
        for position, verdict in found
        if position.kind != "taiwanese" and is_gamble(verdict)
    ]
    named = [each for each in told if each.fault in (Fault.CHASE_FANTASY, Fault.PASS_FANTASY)]
    whole = sum("Fantasyland" in each.text and "foul" in each.text for each in named)
    print(f"Of {len(told)} gambles, {len(named)} are filed as such, and {whole} give both the prize and the risk")


def stakes(found: Misses) -> None:
    """The break-even foul rate, against one from plain rollouts that are sorted by whether they fouled."""
    errors = []
    for position, verdict in found:
        case = Case(Trial(position, verdict.yours.board, verdict.best.board), verdict)
        if (rate := gambles.break_even(case)) is None:
            continue
        bold = max(verdict.yours, verdict.best, key=lambda each: each.foul_rate)
        samples = StreetJudge(position).samples([bold.board], 1, 0, ROLLOUTS, PLAIN)[:, 0]
        nets, fouled = samples[:, : rollouts.PARTS].sum(axis=1), samples[:, rollouts.FOUL_RATE] > 0.5
        if min(fouled.sum(), (~fouled).sum()) >= 20:
            lead = verdict.loss if bold is verdict.best else -verdict.loss
            errors.append(rate - np.clip(bold.foul_rate + lead / (nets[~fouled].mean() - nets[fouled].mean()), 0, 1))
    median, most = np.percentile(np.abs(errors), [50, 95])
    print(f"Of {len(errors)} break-even rates, the error is {median:.3f} at the median and under {most:.3f} in 95%")


def reads(found: Misses) -> None:
    """Of the misses that are put down to the read, those whose gap halves when discards are dealt at random."""
    kept = []
    for position, verdict in found:
        if diagnose(position, verdict).fault == Fault.MISREAD:
            sets = Trial(position, verdict.yours.board, verdict.best.board)
            kept.append(rolled_gap(sets._replace(position=replace(position, reads=False))) < rolled_gap(sets) / 2)
    print(f"Of {len(kept)} misses put down to the read, {sum(kept)} lose half of their gap without it")


def coverage(found: Misses) -> None:
    tested, faults, seconds, small = defaultdict(list), Counter(), [], []
    for position, verdict in found:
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


def read(found: Misses) -> None:
    """Prints diagnoses, to be read as a player would."""
    for position, verdict in found:
        diagnosis, asked = diagnose(position, verdict), position.to_json()
        print(f"{asked['format']}: {asked['hand']} to {asked['board']} | dead {asked['dead']} | {asked['opponents']}")
        for label, each in (("set ", verdict.yours), ("best", verdict.best)):
            print(f"  {label} {each.board}  fouls {each.foul_rate or 0:.0%}, Fantasyland {each.fantasy_rate or 0:.0%}")
        print(f"  {verdict.loss:.2f} {diagnosis.fault}: {diagnosis.text} {diagnosis.remedy}")


def errors(found: Misses) -> None:
    """The error of an estimated gap in each figure, against rollouts of the same two sets."""
    gaps = defaultdict(list)
    open_face = (miss for miss in found if miss[1].yours.is_estimate and miss[0].kind != "taiwanese")
    for position, verdict in open_face:
        boards = (verdict.yours.board, verdict.best.board)
        rolled = solver.analyse(solver.SolveRequest(position, only=boards, rollouts=ROLLOUTS))
        for name in ("foul_rate", "fantasy_rate", "row_points", "royalty_net", "fantasy_net"):
            yours, best = (getattr(rolled.candidate_for(board), name) for board in boards)
            gaps[name].append((getattr(verdict.yours, name) - getattr(verdict.best, name), yours - best))
    print("figure | gaps past the threshold | of those, the rollouts agree in sign | 90% of errors are under")
    for name, pairs in gaps.items():
        estimated, measured = np.array(pairs).T
        quoted = abs(estimated) > (ESTIMATED_RATE_ERROR if name.endswith("rate") else ESTIMATED_PART_ERROR)
        agree = np.mean(estimated[quoted] * measured[quoted] > 0)
        print(f"{name} | {quoted.sum()} | {agree:.0%} | {np.percentile(abs(estimated - measured), 90):.3f}")


def confirmed(found: Misses) -> None:
    """Runs each named cause's test again by rollouts, which do not share the network's errors."""
    diagnosed = ((position, verdict, diagnose(position, verdict).trial) for position, verdict in found)
    gaps = np.array(
        [
            (rolled_gap(Trial(position, verdict.yours.board, verdict.best.board)), rolled_gap(trial))
            for position, verdict, trial in diagnosed
            if trial
        ]
    )
    before, after = gaps.T
    print(f"Of {len(gaps)} causes, by {ROLLOUTS} rollouts: the gap shrinks in {np.mean(after < before):.0%}", end=", ")
    print(f"and by half or more in {np.mean(before - after >= abs(before) / 2):.0%}")


def main() -> None:
    sections = {
        "coverage": (coverage, 1000),
        "gambles": (filed, 1000),
        "reads": (reads, 2000),
        "stakes": (stakes, 300),
        "read": (read, 60),
        "errors": (errors, 150),
        "confirmed": (confirmed, 200),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", nargs="?", choices=sections, default="coverage")
    parser.add_argument("--misses", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--histories", type=Path, help="take real players' misses from this folder of .hh files")
    options = parser.parse_args()
    solver.warm_up()
    run, usual = sections[options.section]
    found = real_misses(options.histories) if options.histories else misses(options.seed)
    run(islice(found, options.misses or usual))


if __name__ == "__main__":
    main()
