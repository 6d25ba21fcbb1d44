"""The parts that an EV splits into."""

from typing import Final, NamedTuple

from solver import Candidate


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
ALL_PARTS: Final = {part.key: part for part in (*OPEN_FACE_PARTS, *TAIWANESE_PARTS, STACK_PART)}


def is_taiwanese(candidate: Candidate) -> bool:
    return candidate.sweep_bonus is not None


def parts_of(*candidates: Candidate) -> tuple[Part, ...]:
    """The parts that any of the candidates has."""
    known = [candidate for candidate in candidates if candidate.has_parts]
    if not known:
        return ()
    parts = TAIWANESE_PARTS if is_taiwanese(known[0]) else OPEN_FACE_PARTS
    return (*parts, STACK_PART) if any(candidate.stack_adjustment for candidate in known) else parts


def values_of(candidate: Candidate) -> dict[str, float]:
    return {part.key: getattr(candidate, part.key) for part in parts_of(candidate)}


def rates_of(candidate: Candidate, in_fantasy: bool) -> list[tuple[str, str]]:
    """(key, label) of the rates worth showing."""
    if is_taiwanese(candidate):
        return [("sweep_rate", "Sweeps")]
    if candidate.foul_rate is None:
        return []
    return [("foul_rate", "Fouls"), ("fantasy_rate", "Stays" if in_fantasy else "To Fantasyland")]
