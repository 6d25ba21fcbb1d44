"""How each format's policy plays."""

import os
import subprocess
import sys
import time
from pathlib import Path

import solver
from solver.game.rules import default_rules
from solver.policy.engine import engine_for
from solver.search.judges import StreetJudge
from solver.training.games import self_play_rates
from tests.solver.deals import STREET_FORMATS, turns

HANDS = 40_000


def rollouts_a_second(key: str) -> float:
    """Of openings, on one core."""
    judges = [StreetJudge(solver.parse_request(next(turns(key, seed))).position) for seed in range(20)]
    choices = [max(values := judge.estimates(), key=values.get) for judge in judges]
    started = time.process_time()
    for judge, board in zip(judges, choices, strict=True):
        judge.samples([board], 1, 0, 300)
    return 300 * len(judges) / (time.process_time() - started)


def formats() -> None:
    print("format | royalties | fouls | Fantasyland | rollouts a second")
    for key in STREET_FORMATS:
        rules = default_rules(key)
        rates = self_play_rates(engine_for(rules), HANDS, 1)
        shares = f"{rates['foul_rate']:.1%} | {rates['fantasy_rate']:.1%}"
        print(f"{key} | {rates['royalties']:.2f} | {shares} | {rollouts_a_second(key):,.0f}", flush=True)


def against_baseline(measure: Path) -> None:
    command = [sys.executable, str(measure), "--command", f"{sys.executable} -m trainer.cli.main batch"]
    subprocess.run([*command, "match", "--deals", str(HANDS)], check=True)
    subprocess.run(["taskset", "-c", str(min(os.sched_getaffinity(0))), *command, "speed"], check=True)
