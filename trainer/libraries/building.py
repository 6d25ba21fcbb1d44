"""Solving a library straight into a file, with no database: how the starter libraries are made."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from pathlib import Path
from typing import Final

import solver
from solver.game.notation import parse_cards
from solver.game.position import Position
from solver.study.grading import with_parts
from trainer.libraries.deals import Deal, deal_for_study, deal_openings
from trainer.libraries.files import Heading, read_opening, save_library, write_opening

# The formats that most people play get a larger library, of the classes that they study and at every table.
STUDY_SIZES: Final = {"pineapple": 1100, "progressive": 500, "ultimate": 500, "jokers": 500}
SMALL_SIZE: Final = 100


def solve_deal(deal: Deal, heading: Heading) -> solver.Result:
    request = deal.request(heading.rules, effort=heading.effort, seed=heading.seed)
    if deal.leader:
        return solve_deal(deal.after_leader(solver.analyse(request)), heading)
    return solver.analyse(request).canonical()


def _new_deals(heading: Heading, kept: Sequence[Position]) -> Iterator[Deal]:
    """Of cards that no earlier opening holds, in any suits."""
    game = heading.rules.format
    held = {Position(heading.rules, position.hand).key() for position in kept}
    for deal in (deal_for_study if game.key in STUDY_SIZES else deal_openings)(game, seed=heading.seed):
        if (key := Position(heading.rules, parse_cards(deal.hand, game.jokers)).key()) not in held:
            held.add(key)
            yield deal


class Build:
    """The first `size` openings of a format's list, with a checkpoint file that gains a line for each one solved."""

    def __init__(self, *, heading: Heading, size: int, checkpoints: Path, kept: Sequence[Position] = ()) -> None:
        """`kept` positions open the list, as new weights would set a button hand's opponent differently."""
        self.heading = heading
        self.deals = [*map(Deal.of, kept), *islice(_new_deals(heading, kept), max(size - len(kept), 0))]
        # Figures of another engine, effort or rules must never be resumed from.
        made_with = repr((heading.rules, heading.engine, heading.effort, heading.seed))
        digest = hashlib.sha256(made_with.encode()).hexdigest()[:12]
        self.checkpoint = checkpoints / f"{heading.rules.format.key}-{heading.effort}-{digest}.jsonl"
        self._entries = self._read_checkpoint()

    @property
    def solved(self) -> int:
        return sum(str(deal) in self._entries for deal in self.deals)

    def adopt(self, openings: Iterable[solver.Result]) -> None:
        """Counts as solved those that were solved just as this build would."""
        for opening in openings:
            if self.heading.of(opening).fields() == self.heading.fields():
                entry = json.loads(write_opening(with_parts(opening), self.heading))
                self._entries.setdefault(str(Deal.of(opening.position)), entry)

    def run(self, *, threads: int) -> Iterator[int]:
        """Solves what is missing, in order, and yields the count solved after each."""
        self.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        missing = [deal for deal in self.deals if str(deal) not in self._entries]
        pool = ThreadPoolExecutor(threads)
        try:
            running = {pool.submit(solve_deal, deal, self.heading): deal for deal in missing}
            for count, future in enumerate(as_completed(running), start=len(self.deals) - len(missing) + 1):
                name, entry = str(running.pop(future)), write_opening(future.result(), self.heading)
                with self.checkpoint.open("a", encoding="utf-8") as file:
                    file.write(f"\n{name}\t{entry}")  # the line break first, in case a kill cut the last line short
                self._entries[name] = json.loads(entry)
                yield count
        finally:
            pool.shutdown(cancel_futures=True)

    def write(self, path: Path) -> None:
        names = [name for name in map(str, self.deals) if name in self._entries]
        save_library(path, self.heading, (read_opening(self._entries[name], self.heading) for name in names))

    def _read_checkpoint(self) -> dict[str, object]:
        entries = {}
        for line in self.checkpoint.read_text(encoding="utf-8").splitlines() if self.checkpoint.exists() else []:
            name, _, entry = line.partition("\t")
            try:
                entries[name] = json.loads(entry)
            except json.JSONDecodeError:
                continue
        return entries
