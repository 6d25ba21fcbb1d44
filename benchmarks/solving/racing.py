"""What each effort takes and gives, and what a standard choice loses against a far longer look."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import solver
from solver import jobs
from solver.game.formats import FORMATS
from tests.solver.deals import shuffled, text_of

OPENINGS = 100
HARDER_TABLES = [
    ("ultimate", ["//", "//"]),
    ("ultimate", ["fantasy:15"]),
    ("jokers", ["//", "//"]),
    ("jokers", ["fantasy:16"]),
]


def _opening(key: str, seed: int) -> dict:
    return {"format": key, "hand": text_of(shuffled(key, seed)[: FORMATS[key].opening_cards])}


def efforts() -> None:
    print("format | effort | mean seconds of one core | most | mean ci95 of the best")
    runs = [("pineapple", "quick", 20), ("pineapple", "standard", 10), ("pineapple", "deep", 2)]
    for key, effort, count in runs + [(key, "standard", 3) for key in list(FORMATS)[1:]]:
        seconds, widths = [], []
        for seed in range(count):
            started = time.process_time()
            widths.append(solver.solve(_opening(key, seed) | {"effort": effort})["candidates"][0]["ci95"])
            seconds.append(time.process_time() - started)
        print(f"{key} | {effort} | {np.mean(seconds):.2f} | {max(seconds):.2f} | {np.mean(widths):.3f}", flush=True)


def precision(size: int = 10) -> None:
    print("format | opponents | mean seconds of one core | most | mean ci95 of the best, for each opponent")
    for key, opponents in HARDER_TABLES:
        seconds, widths = [], []
        for seed in range(size):
            started = time.process_time()
            widths.append(solver.analyse(_opening(key, seed) | {"opponents": opponents}).best.ci95 / len(opponents))
            seconds.append(time.process_time() - started)
        print(f"{key} | {opponents} | {np.mean(seconds):.1f} | {max(seconds):.1f} | {np.mean(widths):.3f}", flush=True)


def _deep_race(opening: dict) -> list[dict]:
    """A deep solve on other cards, stopped once one set is left: its exact EV does not affect any loss."""
    request, outputs = solver.parse_request(opening | {"effort": "deep", "seed": 2}), []
    while (chunks := jobs.next_chunks(request, outputs)) and len(chunks[0]["candidates"]) > 1:
        outputs += [jobs.run_chunk(request, chunk) for chunk in chunks]
    return jobs.result(request, outputs).to_json()["candidates"]


def _judge(seed: int) -> tuple[float, float, bool, float, float]:
    opening = _opening("pineapple", 1000 + seed)
    started = time.thread_time()
    standard = solver.solve(opening)["candidates"]
    seconds, deep = time.thread_time() - started, _deep_race(opening)
    losses = {candidate["board"]: candidate["loss"] for candidate in deep}
    instant = solver.solve(opening | {"effort": "instant", "top": 1, "look_ahead": False})["candidates"][0]
    screened_out = any(one["board"] == deep[0]["board"] and not one["rollouts"] for one in standard)
    return losses[standard[0]["board"]], losses[instant["board"]], screened_out, standard[0]["ci95"], seconds


def choices() -> None:
    with ThreadPoolExecutor(solver.usable_cores()) as pool:
        standard, instant, screened_out, widths, seconds = np.array(list(pool.map(_judge, range(OPENINGS)))).T
    print(f"Over {OPENINGS} random openings, against a deep race on other cards:")
    print(f"standard loses {standard.mean():.4f} (at most {standard.max():.2f}); bare loses {instant.mean():.4f}")
    print(f"the screen dropped the best {screened_out.sum():.0f} times")
    print(f"standard takes {seconds.mean():.2f} s (at most {seconds.max():.2f})")
    print(f"its best has ci95 {widths.mean():.3f} (at most {widths.max():.3f})")
