"""What the templates for positions, candidates and comparisons are given."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

import solver
from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.rules import parse_rules
from trainer.ui import numbers
from trainer.ui.cards import cards_in, draw_board, draw_cards
from trainer.ui.explain import behind, explain, rows_of, same_set
from trainer.ui.parts import Candidate, parts_of, rates_of

Request = Mapping[str, Any]
Context = dict[str, Any]

MOST_UNFOLDED: Final = 8
MOST_UNFOLDED_ESTIMATES: Final = 4
FEWEST_FANTASY_CARDS: Final = 13


def format_name(key: str) -> str:
    return FORMATS[key].name if key in FORMATS else key


def rules_chips(format: str | None, house: Mapping[str, Any] | None = None, stack: float | None = None) -> Context:
    rules = parse_rules(format or DEFAULT_FORMAT, house or None)
    return {"name": rules.format.name, "house": rules.describe(), "stack": f"{stack:,g}" if stack else ""}


def position(request: Request, names: Sequence[str] = (), rules: bool = True) -> Context:
    """`names` are those of the seats, the player's first. A page that lists many positions may drop their `rules`."""
    opponents = request.get("opponents") or ["//"]
    numbered = [f"Opponent {seat}" if len(opponents) > 1 else "Opponent" for seat in range(1, len(opponents) + 1)]
    return {
        "asked": request,
        "rules": rules,
        "format": request.get("format"),
        "house": request.get("house"),
        "stack": request.get("stack"),
        "has_board": bool(cards_in(request.get("board") or "")),
        "unseen": not any(map(cards_in, opponents)),
        "opponents": [
            {"name": name, "board": board, "fantasy": board.partition(":")[2]}
            for name, board in zip(names[1:] or numbered, opponents, strict=True)
        ],
    }


def split_bar(parts: Candidate, scale: tuple[float, float] | None = None) -> Context:
    """Losses stack to the left of zero and gains to the right. `scale` is how far each side reaches."""
    below, above = scale or _reach([parts])
    unit = 100 / (below + above or 1)
    zero = left = right = below * unit
    segments = []
    for part in parts_of(parts):
        value = parts.get(part.key) or 0
        width = abs(value) * unit
        if value < 0:
            left -= width
            start = left
        else:
            start, right = right, right + width
        segments.append({"part": part, "value": value, "x": f"{start:.2f}%", "width": f"{width:.2f}%"})
    return {"segments": segments, "zero": f"{min(max(zero, 0.3), 99.7):.2f}%"}


def candidate(figures: Candidate, request: Request | None = None, **extras: Any) -> Context:
    request = request or {}
    return {
        "figures": figures,
        "set": _draw_set(figures, request),
        "rates": [(label, figures[key]) for key, label in rates_of(figures, _in_fantasy(request))],
        "scale": None,
        **extras,
    }


def result(reply: Mapping[str, Any], request: Request | None = None, pick: str = "", mine: str = "") -> Context:
    request = request or reply.get("request") or {}
    listed = reply["candidates"]
    yours = next((each for each in listed if mine and rows_of(each["board"]) == rows_of(mine)), None)
    distinct = [each for each in listed if not each.get("same_as")]
    measured = [each for each in distinct if each["method"] != "estimate"]
    # An estimate that outranks a measured set keeps its place among them.
    ranks = [rank for rank, each in enumerate(distinct[:MOST_UNFOLDED], 1) if each["method"] != "estimate"]
    unfolded = max(ranks, default=MOST_UNFOLDED_ESTIMATES)
    scale = _reach(measured)
    shown: list[Context] = []
    folded: list[Context] = []
    estimates: list[Context] = []
    for rank, each in enumerate(distinct, 1):
        is_mine = yours is not None and same_set(each, yours)
        if is_mine or rank <= unfolded:
            shelf = shown
        elif each["method"] == "estimate":
            estimates.append(_estimate(each, request))
            continue
        else:
            shelf = folded
        shelf.append(candidate(each, request, rank=rank, scale=scale, mine=is_mine, pick=pick))
    return {
        "reply": reply,
        "seed": request.get("seed"),
        "shown": shown,
        "folded": folded,
        "estimates": estimates,
        "pick": pick,
        "twins": len(listed) - len(distinct),
        "sampled": any(each["method"] == "rollouts" for each in measured),
        "fantasy_values": _fantasy_values(reply, request),
    }


def _fantasy_values(reply: Mapping[str, Any], request: Request) -> list[str]:
    """What the figures count Fantasyland as. Another engine's defaults are not known, so nothing is said of them."""
    rules = parse_rules(request.get("format") or DEFAULT_FORMAT, request.get("house") or None)
    is_current = reply.get("engine") == solver.engine_name(rules.format.key) and not reply.get("imported")
    return [f"{numbers.amount(points, 1)} for {cards} cards" for cards, points in rules.fantasy_values if is_current]


def compare(
    first: Candidate,
    second: Candidate,
    request: Request | None = None,
    left: str = "Your set",
    right: str = "Best set",
    sentence: bool = True,
) -> Context:
    request = request or {}
    in_fantasy = _in_fantasy(request)
    alone = same_set(first, second)
    sides = [(left, first)] if alone else [(left, first), (right, second)]

    def line(key: str) -> Context:
        values = [figures.get(key) for _, figures in sides]
        known = not alone and None not in values
        return {"values": values, "gap": first[key] - second[key] if known else None}

    rates = rates_of(second, in_fantasy) or rates_of(first, in_fantasy)
    return {
        "alone": alone,
        "sides": [{"label": label, "figures": figures, "set": _draw_set(figures, request)} for label, figures in sides],
        "parts": [{"part": part, **line(part.key)} for part in parts_of(first, second)],
        "gap": -behind(first, second),
        "rates": [{"label": label, **line(key)} for key, label in rates],
        "sentence": sentence and explain(first, second, request.get("format", ""), in_fantasy=in_fantasy, subject=left),
    }


def _in_fantasy(request: Request) -> bool:
    return len(cards_in(request.get("hand") or "")) >= FEWEST_FANTASY_CARDS


def _draw_set(figures: Candidate, request: Request, size: str = "md") -> Context:
    new = request.get("hand") if cards_in(request.get("board") or "") else ""
    discard = figures.get("discard")
    return {
        "board": draw_board(figures["board"], request.get("format"), new, size),
        "discard": draw_cards(discard, "sm") if discard else "",
    }


def _estimate(figures: Candidate, request: Request) -> Context:
    """Ready to print, as there are hundreds."""
    return {
        "text": figures["board"],
        "ev": numbers.points(figures["ev"], 1),
        "loss": numbers.amount(figures["loss"], 1),
        **_draw_set(figures, request, "sm"),
    }


def _reach(candidates: Sequence[Candidate]) -> tuple[float, float]:
    below = above = 0.0
    for each in candidates:
        values = [each.get(part.key) or 0 for part in parts_of(each)]
        below = max(below, -sum(value for value in values if value < 0))
        above = max(above, sum(value for value in values if value > 0))
    return below, above
