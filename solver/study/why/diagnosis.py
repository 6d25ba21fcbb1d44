"""The diagnosis of a set: the choice of line where that is the loss, and otherwise a cause that has passed a test."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Final

from solver.game.board import TOP, Board
from solver.game.cards import format_cards
from solver.game.notation import parse_cards
from solver.game.position import Position
from solver.game.prospects import must_foul
from solver.game.suits import SuitMap, canonical_suits, invert, relabel_board, relabel_cards
from solver.study.grading import LIMITS, Grade, Verdict
from solver.study.why import finished, fouls, gambles, lines, outs, races, reading, rows, shapes, taiwanese, words
from solver.study.why.case import Case, Suspect, place_of
from solver.study.why.faults import Fault
from solver.study.why.trials import Trial, estimates

VERSION: Final = 2  # raise it with any change to the faults or their words, and stored misses are diagnosed again
MOST_OF_THE_LOSS: Final = 2 / 3
LEAST_OF_THE_LOSS: Final = 1 / 3
_ROUNDING: Final = 1e-6
_CARD_FIELDS: Final = ("cards", "dead", "moved")

_Kinds = Sequence[Callable[[Case], Iterator[Suspect]]]
_OPEN: Final[_Kinds] = (
    fouls.certain,
    fouls.likely,
    shapes.missed_plans,
    shapes.thin_covers,
    shapes.poor_lows,
    shapes.jokers,
    shapes.free_slots,
    shapes.high_cards,
    outs.dead_draws,
    outs.dead_cards,
    outs.lost_outs,
    races.row_races,
    races.idle_races,
)
_FINISHED: Final[_Kinds] = (
    fouls.certain,
    finished.fantasylands,
    finished.royalties,
    finished.stronger_rows,
    races.row_races,
    races.idle_races,
)
_TAIWANESE: Final[_Kinds] = (taiwanese.groups, taiwanese.suits, taiwanese.high_cards, taiwanese.connectors)


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """Cards are masks. A `fault` of None is no miss, and `Fault.OTHER` has no tested cause."""

    fault: Fault | None
    text: str
    lines: tuple[str, str] | None = None  # what the set plays for, and the best
    break_even: float | None = None  # the foul rate at which the set that gambles would equal the other
    cards: int = 0  # those that matter
    dead: int = 0  # outs that are gone, where they are the cause
    opponent: int | None = None  # whose row is the cause, by their place in `Position.opponents`
    fix: Board | None = None  # the nearest set that wins back most of the loss, which may be the best itself
    moved: int = 0  # the cards that the fix puts elsewhere
    remedy: str = ""  # the fix in words, where it is not the best set
    trial: Trial | None = field(default=None, compare=False)  # the two sets without the cause, if that was the test

    def card_names(self) -> list[str]:
        return format_cards(self.cards).split()

    def relabel(self, suits: SuitMap) -> "Diagnosis":
        masks: dict[str, Any] = {name: relabel_cards(getattr(self, name), suits) for name in _CARD_FIELDS}
        text, remedy = (words.in_suits(each, suits) for each in (self.text, self.remedy))
        fix, trial = self.fix and relabel_board(self.fix, suits), self.trial and self.trial.relabel(suits)
        return replace(self, text=text, remedy=remedy, fix=fix, trial=trial, **masks)

    def to_json(self) -> dict[str, Any]:
        return {
            "fault": self.fault and self.fault.value,
            **{name: format_cards(getattr(self, name)).split() for name in _CARD_FIELDS},
            "text": self.text,
            "lines": self.lines and dict(zip(("set", "best"), self.lines, strict=True)),
            "break_even": self.break_even,
            "opponent": self.opponent,
            "fix": self.fix and str(self.fix),
            "remedy": self.remedy,
        }

    @classmethod
    def from_json(cls, written: Mapping[str, Any]) -> "Diagnosis":
        """Reads what `to_json` wrote, in any release, with no checks."""
        fix = written["fix"] and Board(*(parse_cards(row, jokers=True) for row in written["fix"].split("/")))
        masks: dict[str, Any] = {name: parse_cards(" ".join(written[name]), jokers=True) for name in _CARD_FIELDS}
        named = written.get("lines")
        return cls(
            fault=written["fault"] and Fault(written["fault"]),
            text=written["text"],
            lines=named and (named["set"], named["best"]),
            break_even=written.get("break_even"),
            opponent=written["opponent"],
            fix=fix,
            remedy=written["remedy"],
            **masks,
        )


def diagnose(position: Position, verdict: Verdict, *, unplayable: int = 0) -> Diagnosis:
    """Why `verdict.yours` is behind `verdict.best` or, with no work for the solver, why it is right.

    `unplayable` cards only stand in for a discard that nobody saw, so no advice uses them.
    """
    if not verdict.is_miss:
        case = _case(position, verdict)
        return _with_lines(case, Diagnosis(fault=None, text=_no_miss(case, verdict)))
    # In one form of the suits, so that the same miss in others meets the same tests.
    theirs = (row for seat in position.opponents for row in seat.board)
    suits = canonical_suits((*verdict.yours.board, *verdict.best.board, position.hand, position.dead, *theirs))
    case = _case(position.relabel(suits), settled(position, verdict).relabel(suits))
    return _with_lines(case, _diagnose(case, relabel_cards(unplayable, suits))).relabel(invert(suits))


def suspected(position: Position, verdict: Verdict) -> set[Fault]:
    """The faults that a miss might be given. It is quicker than a diagnosis, as it runs no test."""
    case = _case(position, verdict)
    return {suspect.fault for suspect in (gambles.gamble(case), *_suspects(case)) if suspect}


def settled(position: Position, verdict: Verdict) -> Verdict:
    """With the rates of a set that must foul made exact, for estimates that release 1.1.0 stored."""
    game = position.rules.format
    live = position.unseen
    return Verdict(
        *(
            replace(each, foul_rate=1.0, fantasy_rate=0.0)
            if each.is_estimate and each.has_parts and not game.is_taiwanese and must_foul(game, each.board, live)
            else each
            for each in (verdict.yours, verdict.best)
        )
    )


def moved_cards(one: Board, other: Board) -> int:
    return (one.top ^ other.top) | (one.middle ^ other.middle) | (one.bottom ^ other.bottom)


def _case(position: Position, verdict: Verdict) -> Case:
    return Case(Trial(position, verdict.yours.board, verdict.best.board), verdict)


def _with_lines(case: Case, found: Diagnosis) -> Diagnosis:
    named = lines.line(case, case.yours, case.better), lines.line(case, case.better, case.yours)
    return replace(found, lines=named, break_even=gambles.break_even(case))


def _diagnose(case: Case, unplayable: int) -> Diagnosis:
    if case.figures and all(each.foul_rate == 1 for each in case.figures):
        return Diagnosis(fault=Fault.OTHER, text="Both sets foul whatever comes, so this gap is an estimate's error.")
    values = estimates(case.position, _neighbours(case))
    values = {board: value for board, value in values.items() if not board.cards & unplayable}
    gap = values[case.better] - values[case.yours]
    if read := reading.misread(case, gap):
        return _told(case, read, case.better)
    suspect, aside = gambles.gamble(case), ""
    fix = case.better if suspect else _smallest_fix(case, values, gap)
    # The line is not the loss if the player's own top wins most of it back once the rest is set well.
    if suspect and (sound := _same_top_done_well(case, values, gap)) and (cause := _tested(case, values, sound)):
        if keys := lines.top_of(case, case.yours).keys & case.only_yours(TOP):
            aside = f"{words.doing(keys, TOP, 'are')} playable, and most of the loss lies lower down"
        elif keys := lines.top_of(case, case.better).keys & case.only_better(TOP):
            aside = f"{words.doing(keys, TOP, 'are')} best, for Fantasyland, but most of the loss lies lower down"
        suspect, fix = cause, sound
    suspect = suspect or _tested(case, values, case.better)
    if not suspect or fix[suspect.row] == case.yours[suspect.row] or fouls.is_certain(case):
        fix = case.better  # a fix that leaves the cause in place would only muddy it
    return _told(case, suspect or _untested(case), fix, aside)


def _told(case: Case, suspect: Suspect, fix: Board, aside: str = "") -> Diagnosis:
    trade = "" if suspect.has_figures else case.trade()
    return Diagnosis(
        fault=suspect.fault,
        text=" ".join(filter(None, (words.sentences(aside), suspect.text, words.sentences(trade)))),
        cards=suspect.cards,
        dead=suspect.dead,
        opponent=suspect.seat,
        trial=suspect.trial,
        fix=fix,
        moved=moved_cards(case.yours, fix),
        remedy=_remedy(case, fix) if fix != case.better else "",
    )


def _neighbours(case: Case) -> list[Board] | None:
    """The sets in which to look for a fix: all of them or, in Fantasyland, the swaps that lead towards the best."""
    if not case.position.in_fantasy:
        return None
    boards = [case.yours, case.better]
    for one, other in combinations(rows.each(moved_cards(case.yours, case.better)), 2):
        if all(place_of(case.yours, a) == place_of(case.better, b) for a, b in ((one, other), (other, one))):
            board = case.sets.exchanged(one, other).yours
            if not must_foul(case.game, board, 0):
                boards.append(board)
    return boards


def _smallest_fix(case: Case, values: dict[Board, float], gap: float) -> Board:
    """A part of the best set's own change or, before any card is down, two of its cards put somewhere else again."""
    yours, better = case.yours, case.better
    enough, may_move = values[yours] + MOST_OF_THE_LOSS * gap, moved_cards(yours, better)

    def is_plain(fix: Board) -> bool:
        moved = moved_cards(yours, fix)
        is_detour = case.position.kind != "street" and moved.bit_count() <= 2 and not moved & ~may_move
        return is_detour or not moved & moved_cards(fix, better)

    fixes = [board for board, value in values.items() if value >= enough and is_plain(board)] if gap > 0 else [better]
    return min(fixes, key=lambda fix: (moved_cards(yours, fix).bit_count(), fix != better, -values[fix], fix))


def _same_top_done_well(case: Case, values: dict[Board, float], gap: float) -> Board | None:
    """A set with the player's own top that wins back most of the loss: a bare half, where no fouls are at stake."""
    if case.yours.top == case.better.top:
        return None
    board = max((board for board in values if board.top == case.yours.top), key=values.__getitem__)
    share = MOST_OF_THE_LOSS if case.rate_gain("foul_rate") else 1 / 2
    return board if values[board] - values[case.yours] >= share * max(gap, case.loss) else None


def _suspects(case: Case) -> list[Suspect]:
    kinds = _TAIWANESE if case.game.is_taiwanese else _OPEN if case.cards_to_see else _FINISHED
    return [suspect for kind in kinds for suspect in kind(case)]


def _tested(case: Case, values: dict[Board, float], fix: Board) -> Suspect | None:
    """The cause that explains the most. Of those that explain most of the loss, it is the one that tells the most."""
    gap = values[case.better] - values[case.yours]
    # The network may see less of the loss than rollouts did, or more. A cause is held to the larger.
    whole = max(gap, case.loss)
    passed, suspects = [], _suspects(case)
    if fix != case.better:
        suspects = [each for each in suspects if fix[each.row] != case.yours[each.row] and _mends(case, fix, each)]
    for suspect in sorted(suspects, key=lambda each: -each.weight):
        explained = _explained(case, suspect, values, gap)
        # Dead outs lead only if the set would be right, or nearly so, with them back.
        is_decisive = suspect.weight != outs.DECISIVE or gap - explained <= max(LIMITS[Grade.GOOD], gap / 4)
        if explained >= MOST_OF_THE_LOSS * whole - _ROUNDING and is_decisive:
            return suspect
        if explained >= LEAST_OF_THE_LOSS * whole:
            passed.append((explained >= whole / 2 and is_decisive and suspect.weight, explained, suspect))
    return max(passed, key=lambda each: each[:2])[2] if passed else None


def _mends(case: Case, fix: Board, cause: Suspect) -> bool:
    """A cause speaks of the best set's cards. The fix must put those where it does, or at least a pair together."""
    if cause.fault == Fault.SPLIT_PAIR:
        return any(row & cause.cards == cause.cards for row in fix)
    return not cause.cards & moved_cards(fix, case.better)


def _explained(case: Case, suspect: Suspect, values: dict[Board, float], gap: float) -> float:
    if suspect.trial:
        with_cause = min(gap, suspect.baseline.gap()) if suspect.baseline else gap
        return max(with_cause - suspect.trial.gap(), suspect.worth)
    if suspect.row == TOP and suspect.fault in (Fault.CROWDED_TOP, Fault.LOST_OUTS):
        # No card can stand in for an empty slot. The cost of using it is what the best set that does so gives up.
        return values[case.better] - max(value for board, value in values.items() if board.top == case.yours.top)
    return suspect.worth


def _untested(case: Case) -> Suspect:
    moved = moved_cards(case.yours, case.better)
    if case.position.in_fantasy or case.game.is_taiwanese:
        lead = "no single card makes the difference"
    else:
        lead = f"no single cause makes the difference, but {fouls.placed(case, case.better)} does better"
    return Suspect(Fault.OTHER, TOP, moved, words.sentences(lead))


def _remedy(case: Case, fix: Board) -> str:
    moved = moved_cards(case.yours, fix)
    moves = [words.move(fix[row] & moved, row) for row in rows.ROWS if fix[row] & moved]
    thrown = moved & ~fix.cards
    change = f"moving {words.listed(moves)}" + (f", in place of {words.cards(thrown)}," if thrown else "")
    return words.sentences(f"just {change} wins back most of the loss")


def _no_miss(case: Case, verdict: Verdict) -> str:
    if not verdict.sure:
        return "The figures cannot yet say whether your set is a miss."
    standing = f"only {words.points(verdict.loss)} behind the best"
    if verdict.yours.board == verdict.best.board:
        standing = "the best"
    elif round(verdict.loss, 2) == 0 or (verdict.yours.tied and verdict.yours.method == "rollouts"):
        standing = "as good as the best"
    return f"Your set is {standing}: {lines.merit(case)}."
