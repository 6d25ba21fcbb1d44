"""Coverage-guided fuzzing of one parser: `python -m tests.fuzz.run TARGET [libFuzzer flags]`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["solver", "trainer"]):
    from tests.fuzz.targets import TARGETS


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}")
    name, *flags = sys.argv[1:]
    target, seeds = TARGETS[name]
    corpus = Path(tempfile.gettempdir()) / f"setwise-fuzz-{name}"  # kept, so that the next run goes on from here
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), "-max_total_time=60", "-timeout=5", *flags], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
