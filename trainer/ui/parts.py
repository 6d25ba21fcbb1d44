"""The parts that an EV splits into."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

Candidate = Mapping[str, Any]


class Part(NamedTuple):
    key: str
    label: str
    series: int  # its colour in every chart


OPEN_FACE_PARTS: Final = (
    Part("row_points", "Rows", 0),
    Part("royalty_net", "Royalties", 1),
    Part("fantasy_net", "Fantasyland", 2),
)
STACK_PART: Final = Part("stack_adjustment", "Stack limit", 4)
TAIWANESE_PARTS: Final = (
    Part("top_points", "Top", 0),
    Part("middle_points", "Middle", 1),
    Part("bottom_points", "Bottom", 2),
    Part("sweep_bonus", "Sweep", 3),
)


def is_taiwanese(candidate: Candidate) -> bool:
    return candidate.get("sweep_bonus") is not None


def parts_of(*candidates: Candidate) -> tuple[Part, ...]:
    """The parts that any of the candidates has; none for estimates."""
    measured = [candidate for candidate in candidates if candidate.get("row_points") is not None]
    if not measured:
        return ()
    parts = TAIWANESE_PARTS if is_taiwanese(measured[0]) else OPEN_FACE_PARTS
    return (*parts, STACK_PART) if any(candidate.get(STACK_PART.key) for candidate in measured) else parts


def rates_of(candidate: Candidate, in_fantasy: bool) -> list[tuple[str, str]]:
    """(key, label) of the rates worth showing."""
    if is_taiwanese(candidate):
        return [("sweep_rate", "Sweeps")]
    if candidate.get("foul_rate") is None:
        return []
    return [("foul_rate", "Fouls"), ("fantasy_rate", "Stays" if in_fantasy else "To Fantasyland")]
