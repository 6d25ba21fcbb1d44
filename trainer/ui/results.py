"""What the templates for positions, candidates and comparisons are given."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from solver import Candidate, Result
from solver.game.cards import format_cards
from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.position import Position
from solver.game.rules import parse_rules
from trainer.ui import numbers
from trainer.ui.cards import draw_board, draw_cards
from trainer.ui.explain import explain
from trainer.ui.parts import ALL_PARTS, parts_of, rates_of, values_of

Context = dict[str, Any]

MOST_UNFOLDED: Final = 8
MOST_UNFOLDED_ESTIMATES: Final = 4


def format_name(key: str) -> str:
    return FORMATS[key].name if key in FORMATS else key


def rules_chips(format: str | None, house: Mapping[str, Any] | None = None, stack: float | None = None) -> Context:
    rules = parse_rules(format or DEFAULT_FORMAT, house or None)
    return {"name": rules.format.name, "house": rules.describe(), "stack": f"{stack:,g}" if stack else ""}


def position(shown: Position, names: Sequence[str] = (), rules: bool = True) -> Context:
    """`names` are those of the seats, the player's first. A page that lists many positions may drop their `rules`."""
    request = shown.to_json()
    opponents = request["opponents"]
    numbered = [f"Opponent {seat}" if len(opponents) > 1 else "Opponent" for seat in range(1, len(opponents) + 1)]
    return {
        "asked": request,
        "rules": rules,
        "format": request.get("format"),
        "house": request.get("house"),
        "stack": request.get("stack"),
        "has_board": bool(shown.board.cards),
        "unseen": set(opponents) == {"//"},
        "opponents": [
            {"name": name, "board": board, "fantasy": board.partition(":")[2]}
            for name, board in zip(names[1:] or numbered, opponents, strict=True)
        ],
    }


def split_bar(parts: Mapping[str, Any], scale: tuple[float, float] | None = None) -> Context:
    """Losses stack to the left of zero and gains to the right. `scale` is how far each side reaches."""
    below, above = scale or _reach([parts])
    unit = 100 / (below + above or 1)
    zero = left = right = below * unit
    segments = []
    for part in (part for key, part in ALL_PARTS.items() if key in parts):
        value = parts[part.key]
        width = abs(value) * unit
        if value < 0:
            left -= width
            start = left
        else:
            start, right = right, right + width
        segments.append({"part": part, "value": value, "x": f"{start:.2f}%", "width": f"{width:.2f}%"})
    return {"segments": segments, "zero": f"{min(max(zero, 0.3), 99.7):.2f}%"}


def candidate(figures: Candidate, shown: Position, **extras: Any) -> Context:
    return {
        "figures": figures,
        "set": _draw_set(figures, shown),
        "parts": values_of(figures),
        "rates": [(label, getattr(figures, key)) for key, label in rates_of(figures, bool(shown.in_fantasy))],
        "scale": None,
        **extras,
    }


def result(reply: Result, pick: str = "") -> Context:
    distinct, held = reply.distinct, reply.position
    # An estimate that outranks a measured set keeps its place among them.
    ranks = [rank for rank, each in enumerate(distinct[:MOST_UNFOLDED], 1) if not each.is_estimate]
    unfolded = max(ranks, default=MOST_UNFOLDED_ESTIMATES)
    drawn = [(rank, each) for rank, each in enumerate(distinct, 1) if rank <= unfolded or not each.is_estimate]
    scale = _reach([values_of(each) for _, each in drawn])
    candidates = [candidate(each, held, rank=rank, scale=scale, pick=pick) for rank, each in drawn]
    return {
        "reply": reply,
        "shown": candidates[:unfolded],
        "folded": candidates[unfolded:],
        "estimates": [_estimate(each, held) for each in distinct[unfolded:] if each.is_estimate],
        "pick": pick,
        "twins": len(reply.candidates) - len(distinct),
        "sampled": any(each.method == "rollouts" for each in distinct),
        "fantasy_values": [
            f"{numbers.amount(price, 1)} for {cards} cards" for cards, price in held.rules.fantasy_values
        ],
    }


def compare(
    first: Candidate,
    second: Candidate,
    shown: Position,
    left: str = "Your set",
    right: str = "Best set",
    sentence: bool = True,
) -> Context:
    in_fantasy, alone = bool(shown.in_fantasy), first.is_twin_of(second)
    sides = [(left, first)] if alone else [(left, first), (right, second)]

    def line(key: str) -> Context:
        values = [getattr(figures, key) for _, figures in sides]
        known = not alone and None not in values
        marks = ["≈" * (figures.is_estimate and figures.has_parts) for _, figures in sides]
        return {"values": list(zip(marks, values, strict=True)), "gap": values[0] - values[1] if known else None}

    rates = rates_of(second, in_fantasy) or rates_of(first, in_fantasy)
    return {
        "alone": alone,
        "sides": [{"label": label, "figures": figures, "set": _draw_set(figures, shown)} for label, figures in sides],
        "parts": [{"part": part, **line(part.key)} for part in parts_of(first, second)],
        "gap": second.loss - first.loss,  # sets that were measured apart need not differ in EV by as much
        "rates": [{"label": label, **line(key)} for key, label in rates],
        "sentence": sentence and explain(first, second, in_fantasy=in_fantasy, subject=left),
    }


def _draw_set(figures: Candidate, shown: Position, size: str = "md") -> Context:
    new = format_cards(shown.hand) if shown.board.cards else ""
    return {
        "board": draw_board(str(figures.board), shown.rules.format.key, new, size),
        "discard": draw_cards(format_cards(figures.discard), "sm") if figures.discard else "",
    }


def _estimate(figures: Candidate, shown: Position) -> Context:
    """Ready to print, as there are hundreds."""
    return {
        "text": str(figures.board),
        "ev": numbers.points(figures.ev, 1),
        "loss": numbers.amount(figures.loss, 1),
        **_draw_set(figures, shown, "sm"),
    }


def _reach(splits: Sequence[Mapping[str, Any]]) -> tuple[float, float]:
    below = above = 0.0
    for parts in splits:
        values = [parts[key] for key in ALL_PARTS if key in parts]
        below = max(below, -sum(value for value in values if value < 0))
        above = max(above, sum(value for value in values if value > 0))
    return below, above
