"""An assignment's results: students by positions, and the sets that the class chose."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from django.http import StreamingHttpResponse

from solver.game.suits import relabel_text
from trainer.coaching import selectors
from trainer.coaching.models import AssignedEntry, Assignment, Student
from trainer.coaching.standings import Standing, Tally, standings_of, tally
from trainer.core import ratelimit
from trainer.core.spreadsheet import csv_response
from trainer.drills.grades import MISSES

_MISSES = frozenset(MISSES)


class Try(NamedTuple):
    """The narrow columns of an answer. A grid reads tens of thousands, so they stay plain tuples."""

    id: int
    user: int
    item: int
    board: str
    grade: str
    loss: float
    provisional: bool


@dataclass(frozen=True)
class Row:
    standing: Standing
    tries: dict[int, list[Try]] = field(default_factory=dict)  # by position number; the first try, then retries

    @property
    def student(self) -> Student:
        return self.standing.homework.student


@dataclass(frozen=True)
class ChosenSet:
    """One way of setting a position, and the first tries that chose it."""

    board: str
    tries: list[Try]

    @property
    def loss(self) -> float:
        """The mean, as a library may have been solved again between two students' answers."""
        return fmean(each.loss for each in self.tries)

    @property
    def cost(self) -> float:
        return sum(each.loss for each in self.tries)

    @property
    def grade(self) -> str:
        return self.tries[-1].grade

    @property
    def is_miss(self) -> bool:
        return self.grade in _MISSES

    @property
    def provisional(self) -> bool:
        return any(each.provisional for each in self.tries)


@dataclass(frozen=True)
class Column:
    entry: AssignedEntry
    firsts: list[Try] = field(default_factory=list)

    @cached_property
    def misses(self) -> int:
        return sum(each.grade in _MISSES for each in self.firsts)

    @cached_property
    def cost(self) -> float:
        return sum(each.loss for each in self.firsts)

    @property
    def loss(self) -> float | None:
        return self.cost / len(self.firsts) if self.firsts else None

    @cached_property
    def sets(self) -> list[ChosenSet]:
        """The commonest first, in the coach's suits. Sets that differ only by equivalent suits are one."""
        by_board = defaultdict(list)
        for each in sorted(self.firsts):
            by_board[each.board].append(each)
        chosen = [ChosenSet(relabel_text(board, self.entry.suits), tries) for board, tries in by_board.items()]
        return sorted(chosen, key=lambda each: (-len(each.tries), -each.loss))

    @property
    def wrong_sets(self) -> list[ChosenSet]:
        return [each for each in self.sets if each.is_miss]


@dataclass(frozen=True)
class Grid:
    assignment: Assignment
    rows: list[Row]
    columns: list[Column]

    @cached_property
    def tally(self) -> Tally:
        return tally([row.standing for row in self.rows])

    def costliest_misses(self) -> list[Column]:
        return sorted((column for column in self.columns if column.misses), key=lambda column: -column.cost)


def build(assignment: Assignment, *, number: int | None = None) -> Grid:
    """The whole grid, or the column of one position."""
    only: dict[str, int] = {} if number is None else {"number": number}
    columns = {entry.number: Column(entry) for entry in selectors.entries_of(assignment).filter(**only)}
    rows = {each.homework.student.user_id: Row(each) for each in standings_of(selectors.given(assignment))}
    answers = selectors.answers_to(assignment).filter(item__in=columns) if only else selectors.answers_to(assignment)
    # A first try comes before its retries, so the order of ids tells them apart.
    for each in map(Try._make, sorted(answers.values_list(*Try._fields))):
        if row := rows.get(each.user):  # a student may have joined between the two queries
            tries = row.tries.setdefault(each.item, [])
            if not tries:
                columns[each.item].firsts.append(each)
            tries.append(each)
    return Grid(assignment, list(rows.values()), list(columns.values()))


def csv_download(assignment: Assignment) -> StreamingHttpResponse:
    ratelimit.EXPORTS.check(assignment.classroom.coach)
    return csv_response(f"{assignment.title}.csv", _csv_rows(build(assignment)))


def _csv_rows(grid: Grid) -> Iterator[list[Any]]:
    zone = grid.assignment.classroom.coach.zone
    heads = ["Student", "Username", "Status", "Late", "Answered", "Points lost per decision", f"Finished ({zone})"]
    for column in grid.columns:
        name = f"{column.entry.number} ({column.entry.hand})"
        heads += [f"{name} {part}" for part in ("points lost", "set", "retries", "last retry, points lost")]
    yield [*heads, "Positions graded on an estimate"]
    shown: dict[tuple[int, str], str] = {}
    for row in grid.rows:
        standing = row.standing
        finished = standing.finished_at and f"{standing.finished_at.astimezone(zone):%Y-%m-%d %H:%M}"
        cells = [row.student.name, row.student.user.username, standing.status.label, "yes" if standing.late else "no"]
        cells += [standing.answered, None if standing.loss is None else round(standing.loss, 2), finished]
        for column in grid.columns:
            if tries := row.tries.get(column.entry.number):
                first, retries = tries[0], tries[1:]
                key = (first.item, first.board)
                board = shown[key] = shown.get(key) or relabel_text(first.board, column.entry.suits)
                cells += [round(first.loss, 2), board, len(retries), round(retries[-1].loss, 2) if retries else None]
            else:
                cells += [None] * 4
        estimated = sorted(number for number, tries in row.tries.items() if tries[0].provisional)
        yield [*cells, " ".join(map(str, estimated))]
