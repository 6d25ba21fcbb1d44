"""What each variance reduction buys, and what a process costs."""

import json
import sys
import tempfile
import time
from collections import Counter

import numba
import numpy as np
import psutil

import solver
from solver.policy.engine import thread_record
from solver.policy.machine import rectify, store
from solver.policy.network import feature_sum, second_layer
from solver.search.efforts import BRANCHES
from solver.search.judges import PLAIN, TUNED, Method, StreetJudge

SETS = ["Qs / Kc 7c / Ah 8h", "Kd / As Ah 2s / 7c", "/ 4h 4d / Ks 9s 6s", "/ 5c 3h / Qs Qh 9d"]
METHODS = {
    "plain": PLAIN,
    "branching": Method(BRANCHES, sweep=False, luck=False),
    "sweep": Method(1, sweep=True, luck=False),
    "luck": Method(1, sweep=False, luck=True),
    "all three": TUNED,
}
FIGURES = ("EV", "rows", "royalties", "Fantasyland net", "fouls", "Fantasyland rate")


def _figures(board: str, method: Method, seed: int, count: int) -> tuple[np.ndarray, float]:
    position = solver.parse_request({"hand": board.replace("/", "")}).position
    started = time.process_time()
    samples = StreetJudge(position).samples([position.parse_placement(board)], seed, 0, count, method)[:, 0]
    return np.column_stack([samples[:, :4].sum(axis=1), samples[:, [0, 1, 2, 4, 5]]]), time.process_time() - started


def estimators() -> None:
    print(f"method | seconds to ±0.1 | times sooner for {', '.join(FIGURES)} | largest gap from plain, in errors")
    for seed, (name, method) in enumerate(METHODS.items()):
        runs = [_figures(board, method, seed, 60_000 if method is PLAIN else 12_000) for board in SETS]
        means = np.array([figures.mean(axis=0) for figures, _ in runs])
        variances = np.array([figures.var(axis=0) / len(figures) for figures, _ in runs])
        costs = np.mean([variance * seconds for variance, (_, seconds) in zip(variances, runs, strict=True)], axis=0)
        if method is PLAIN:
            plain_means, plain_variances, plain_costs = means, variances, costs
        gap = (np.abs(means - plain_means) / np.sqrt(variances + plain_variances)).max()
        sooner = ", ".join(f"{ratio:.1f}" for ratio in plain_costs / costs)
        print(f"{name} | {costs[0] * (1.96 / 0.1) ** 2:.2f} | {sooner} | {gap:.1f} of {means.size}", flush=True)


def _run_command(*arguments: str) -> tuple[dict, float, float]:
    """Its reply, seconds and peak megabytes."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "trainer.cli.main", "solve", "As Ah Kd 7c 2s", "--json", *arguments]
    with tempfile.TemporaryFile() as printed:
        child, peak = psutil.Popen(command, stdout=printed), 0
        while child.poll() is None:  # the kernel's own peak would start from this process's size
            peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
        printed.seek(0)
        return json.load(printed), time.perf_counter() - started, peak / 2**20


def process() -> None:
    for arguments in (["--effort=instant"], ["--effort=standard"], [f"--only={SETS[1]}", "--rollouts=200000"]):
        reply, seconds, megabytes = _run_command(*arguments)
        times = f"starts in {seconds - reply['seconds']:.2f} s, solves in {reply['seconds']:.2f} s"
        print(f"setwise solve {arguments[-1]}: {times}, {megabytes:.0f} MB")

    @numba.njit
    def inner_loops(engine, work):
        store(work.shared_sum, rectify(feature_sum(engine, work, work.move_set)))
        store(work.second, second_layer(engine.value[0, 0], work.shared_sum))

    inner_loops(StreetJudge(solver.parse_request({"hand": "As Ah Kd 7c 2s"}).position).engine, thread_record())
    lines = inner_loops.inspect_asm(inner_loops.signatures[0]).splitlines()
    wide = Counter(line.split()[0] for line in lines if "%ymm" in line or "%zmm" in line)
    print(f"Vector instructions of 256 bits or more in the network's inner loops: {dict(wide.most_common(8))}")
