"""Seconds of one core that `explore` takes: python -m benchmarks.learn"""

import time

import solver

CLASSES = [
    {"holding": "QQ"},
    {"theme": "two-pair", "format": "ultimate"},
    {"holding": "QQ", "format": "ultimate", "seat": 2, "facing_top": "A"},
    {"holding": "A", "format": "jokers", "facing_fantasy": 15},
    {"holding": "AKs", "format": "progressive", "players": 3, "seat": 3, "dead": "AA"},
    {"holding": "KQ952", "facing_top": "7"},
]


def main() -> None:
    for visit in ("first in this process", "again"):
        for request in CLASSES:
            started = time.process_time()
            reply = solver.explore(request)
            costs = f"{reply['cost']:.2f} against {reply['commonest']['cost']:.2f}"
            print(f"{time.process_time() - started:5.2f} s  {visit}  {request}: {costs}")


if __name__ == "__main__":
    main()
