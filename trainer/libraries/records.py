"""A solved opening as plain data, which is what library files and database rows both hold."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final

import solver
from solver.game.board import Board
from solver.game.position import Position
from solver.game.rules import Rules
from solver.game.suits import SAME_SUITS, SuitMap, relabel_board

PARTS: Final = ("row_points", "royalty_net", "fantasy_net", "stack_adjustment")
RATES: Final = ("foul_rate", "fantasy_rate")
TAIWANESE_PARTS: Final = ("top_points", "middle_points", "bottom_points", "sweep_bonus")
HUNDREDTHS: Final = 100
MIXED_ENGINES: Final = "Some sets were rolled out later by another engine, so compare them by points behind, not by EV."

Figures = dict[str, Any]


def figure_names(rules: Rules) -> tuple[str, ...]:
    """What is kept of a rolled-out candidate, apart from its board."""
    taiwanese = (*TAIWANESE_PARTS, "sweep_rate") if rules.format.is_taiwanese else ()
    return ("method", "rollouts", "ev", "ci95", *PARTS, *RATES, "loss", "loss_ci95", "tied", *taiwanese)


def seat_of(position: Position) -> str:
    return "button" if all(opponent.board.cards for opponent in position.opponents) else "first"


@dataclass(frozen=True)
class SolvedOpening:
    position: Position
    measured: dict[Board, Figures]  # the rolled-out sets, best first, one for each family of suit twins
    estimates: list[int]  # the EV of each of position.placements(), in hundredths of a point
    engine: str
    effort: str
    seed: int
    notes: list[str]

    @classmethod
    def from_result(cls, result: Mapping[str, Any]) -> "SolvedOpening":
        """Keeps a solver's reply that lists every placement."""
        request = solver.parse_request(result["request"])
        position = request.position
        listed = {position.parse_placement(candidate["board"]): candidate for candidate in result["candidates"]}
        return cls(
            position,
            measured_sets(position, result),
            [round(listed[board]["ev"] * HUNDREDTHS) for board in position.placements()],
            result["engine"],
            request.effort,
            request.seed,
            list(result.get("notes", [])),
        ).canonical()

    @property
    def best_board(self) -> Board:
        return next(iter(self.measured))

    @property
    def best(self) -> Figures:
        return self.measured[self.best_board]

    @property
    def gap(self) -> float:
        """Points between the best set and the next that is not its twin."""
        losses = [figures["loss"] for figures in self.measured.values()][1:]
        if not losses:
            others = (board for board in self._estimated if self.position.representative(board) != self.best_board)
            losses = [self.figures(board)["loss"] for board in others]
        return min(losses, default=0.0)

    @cached_property
    def _estimated(self) -> dict[Board, int]:
        return dict(zip(self.position.placements(), self.estimates, strict=True))

    def canonical(self) -> "SolvedOpening":
        position, suits = self.position.canonical()
        if position == self.position:
            return self
        estimated = {relabel_board(board, suits): ev for board, ev in self._estimated.items()}
        return replace(
            self,
            position=position,
            measured={
                position.representative(relabel_board(board, suits)): figures
                for board, figures in self.measured.items()
            },
            estimates=[estimated[board] for board in position.placements()],
        )

    def with_rollout(self, result: Mapping[str, Any]) -> "SolvedOpening":
        """Adds sets that were rolled out later beside the best. One that beats it takes the lead."""
        fresh = measured_sets(self.position, result)
        rerun = fresh.get(self.best_board)
        added = {board: figures for board, figures in fresh.items() if board not in self.measured}
        if not added or rerun is None:
            return self
        measured = self.measured | added
        if rerun["loss"] > 0:
            # The old sets were never compared with the new leader, so their gaps pass through the old best.
            for board, figures in self.measured.items():
                loss = figures["loss"] + rerun["loss"]
                margin = math.hypot(figures["loss_ci95"], rerun["loss_ci95"])
                measured[board] = figures | {"loss": loss, "loss_ci95": margin, "tied": loss <= margin}
        notes = self.notes if result["engine"] == self.engine else list(dict.fromkeys([*self.notes, MIXED_ENGINES]))
        return replace(self, measured=dict(sorted(measured.items(), key=lambda item: item[1]["loss"])), notes=notes)

    def figures(self, board: Board) -> Figures:
        """Any legal set's figures: those of its rollouts if it had any, else its estimate."""
        if measured := self.measured.get(self.position.representative(board)):
            return measured
        ev = min(self._estimated[board] / HUNDREDTHS, self.best["ev"])
        unmeasured: Figures = dict.fromkeys(figure_names(self.position.rules))
        return unmeasured | {"method": "estimate", "rollouts": 0, "ev": ev, "loss": round(self.best["ev"] - ev, 6)}

    def candidate(self, board: Board, suits: SuitMap = SAME_SUITS, same_as: str | None = None) -> Figures:
        shown = str(relabel_board(board, suits))
        return {"board": shown, "discard": "", **self.figures(board), "same_as": same_as}

    def to_result(self, suits: SuitMap = SAME_SUITS, *, estimates: bool = True) -> dict[str, Any]:
        """The solver's reply again, in other suits. Without `estimates`, only the rolled-out sets and no twins."""
        families: dict[Board, list[Board]] = {board: [] for board in self.measured}
        for board in self._estimated if estimates else ():
            representative = self.position.representative(board)
            twins = families.setdefault(representative, [])
            if board != representative:
                twins.append(board)
        candidates = []
        for board, twins in families.items():
            first = self.candidate(board, suits)
            candidates += [first, *(self.candidate(twin, suits, first["board"]) for twin in twins)]
        candidates.sort(key=lambda candidate: candidate["loss"])
        return {
            "request": solver.SolveRequest(self.position.relabel(suits), self.effort, seed=self.seed).to_json(),
            "kind": self.position.kind,
            "candidates": candidates,
            "rollouts": sum(figures["rollouts"] for figures in self.measured.values()),
            "seconds": 0.0,
            "engine": self.engine,
            "notes": self.notes,
        }


def measured_sets(position: Position, result: Mapping[str, Any]) -> dict[Board, Figures]:
    """The rolled-out candidates of a reply, best first, with suit twins folded."""
    names = figure_names(position.rules)
    measured: dict[Board, Figures] = {}
    for candidate in result["candidates"]:
        if candidate["method"] != "estimate":
            board = position.representative(position.parse_placement(candidate["board"]))
            measured.setdefault(board, {name: candidate[name] for name in names})
    return measured


@dataclass(frozen=True)
class Heading:
    """What a library says about itself."""

    name: str
    rules: Rules
    fantasy_values: dict[str, float]  # recorded in full, as a later release may measure other defaults
    engine: str
    effort: str
    seed: int

    @classmethod
    def for_this_engine(cls, *, name: str, rules: Rules, effort: str, seed: int) -> "Heading":
        values = {str(cards): points for cards, points in rules.fantasy_values}
        return cls(name, rules, values, solver.engine_name(rules.format.key), effort, seed)
