"""Questions that a library can answer about its best sets.

Each opening stores its answers as tags such as `pair.Q.top`, so that a chart is one count
and a bar's hands are one filter.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Final

from solver.game.board import ROW_NAMES, Board
from solver.game.cards import EVERY_SUIT, JOKERS, ONE_SUIT, QUEEN, RANKS, SUIT_BITS

_NAMES = "Twos Threes Fours Fives Sixes Sevens Eights Nines Tens Jacks Queens Kings Aces"
_RANK_NAMES: Final = dict(reversed(list(zip(RANKS, _NAMES.split(), strict=True))))
_ROWS: Final = {"top": "Top", "middle": "Middle", "bottom": "Bottom"}
_ROWS_OR_SPLIT: Final = _ROWS | {"split": "Split up"}


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    detail: str
    groups: dict[str, str]
    answers: dict[str, str]


CHARTS: Final = {
    question.key: question
    for question in (
        Chart("pair", "Where does each pair go?", "Hands with one pair.", _RANK_NAMES, _ROWS_OR_SPLIT),
        Chart(
            "lone",
            "How often does a high card go on top?",
            "Hands with just one card of that rank.",
            {"A": "Lone ace", "K": "Lone king", "Q": "Lone queen"},
            _ROWS,
        ),
        Chart(
            "suited",
            "Do suited cards stay together?",
            "By the longest suit in the hand.",
            {"3": "Three of a suit", "4": "Four of a suit", "5": "Five of a suit"},
            _ROWS_OR_SPLIT,
        ),
        Chart(
            "sets",
            "Where do two pair and trips go?",
            "The two pairs of a hand are counted apart.",
            {"high": "Higher of two pairs", "low": "Lower of two pairs", "trips": "Trips"},
            _ROWS_OR_SPLIT,
        ),
        Chart(
            "joker",
            "Where does a joker go?",
            "Hands with a joker.",
            {"1": "One joker", "2": "Both jokers"},
            _ROWS_OR_SPLIT,
        ),
        Chart(
            "top",
            "How many cards go on top?",
            "By seat.",
            {"first": "First to act", "second": "Second to act", "third": "Third to act", "button": "On the button"},
            {"0": "None", "1": "One", "2": "Two", "3": "Three"},
        ),
    )
}


def tags_of(best: Board, *, seat: str, taiwanese: bool) -> str:
    """The tags of a best set, with a space on each side of each, so that one is found by its whole text."""
    tags = list(_card_tags(best))
    if not taiwanese:
        tags.append(f"top.{seat}.{best.top.bit_count()}")
    return f" {' '.join(tags)} "


def _card_tags(best: Board) -> Iterator[str]:
    def row_of(cards: int) -> str:
        return next((name for name, row in zip(ROW_NAMES, best, strict=True) if row & cards == cards), "split")

    by_count = defaultdict(list)
    for rank in reversed(range(len(RANKS))):
        cards = best.cards & EVERY_SUIT << rank
        by_count[cards.bit_count()].append((rank, row_of(cards)))
    pairs, trips = by_count[2], by_count[3]
    if len(pairs) == 1 and not trips and not by_count[4]:
        yield f"pair.{RANKS[pairs[0][0]]}.{pairs[0][1]}"
    if len(pairs) == 2 and not trips:
        yield from (f"sets.high.{pairs[0][1]}", f"sets.low.{pairs[1][1]}")
    if trips:
        yield f"sets.trips.{trips[0][1]}"
    yield from (f"lone.{RANKS[rank]}.{row}" for rank, row in by_count[1] if rank >= QUEEN)
    suited = max((best.cards & ONE_SUIT << SUIT_BITS * suit for suit in range(4)), key=int.bit_count)
    if str(suited.bit_count()) in CHARTS["suited"].groups:
        yield f"suited.{suited.bit_count()}.{row_of(suited)}"
    if jokers := best.cards & JOKERS:
        yield f"joker.{jokers.bit_count()}.{row_of(jokers)}"


def describe(pattern: str) -> str | None:
    """'Queens: top' for a tag, 'Queens' for a whole bar such as `pair.Q`, None for anything else."""
    key, group, answer, *rest = [*pattern.split("."), "", ""]
    question = CHARTS.get(key)
    if not question or group not in question.groups or pattern.endswith(".") or len(rest) > 2:
        return None
    label = f"Pair of {question.groups[group].lower()}" if key == "pair" else question.groups[group]
    if not answer:
        return label
    if answer not in question.answers:
        return None
    return f"{label}: {question.answers[answer].lower()}{' on top' if key == 'top' else ''}"


def search_text(pattern: str) -> str:
    """What the tags of an opening with this pattern contain."""
    return f" {pattern} " if pattern.count(".") > 1 else f" {pattern}."


def summarise(counted_tags: Iterable[tuple[str, int, float]]) -> list[dict[str, Any]]:
    """Every question that some hand answers, from (tags, how many openings have just those, and their weight)."""
    counts: Counter[str] = Counter()
    weights: defaultdict[str, float] = defaultdict(float)
    for tags, openings, weight in counted_tags:
        for tag in tags.split():
            counts[tag] += openings
            weights[tag] += weight
    summary: list[dict[str, Any]] = []
    for question in CHARTS.values():
        groups = []
        for group, label in question.groups.items():
            bar = f"{question.key}.{group}"
            named = {f"{bar}.{answer}": name for answer, name in question.answers.items()}
            if hands := sum(counts[tag] for tag in named):
                whole = sum(weights[tag] for tag in named)
                answers = [
                    {"pattern": tag, "name": name, "hands": counts[tag], "share": weights[tag] / whole}
                    for tag, name in named.items()
                ]
                groups.append({"pattern": bar, "name": label, "hands": hands, "answers": answers})
        if groups:
            summary.append({"key": question.key, "title": question.title, "detail": question.detail, "groups": groups})
    return summary
