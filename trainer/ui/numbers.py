"""Figures as a player reads them. One that was not measured is a dash."""

from typing import Final

NOT_MEASURED: Final = "\N{EN DASH}"
MINUS: Final = "\N{MINUS SIGN}"


def amount(value: object, places: int = 2) -> str:
    if not isinstance(value, int | float):
        return NOT_MEASURED
    return f"{MINUS if round(value, places) < 0 else ''}{abs(value):,.{places}f}"


def points(value: object, places: int = 2) -> str:
    """With its sign, unless it rounds to zero."""
    gain = isinstance(value, int | float) and round(value, places) > 0
    return ("+" if gain else "") + amount(value, places)


def score(value: object) -> str:
    """Points that changed hands, which are mostly whole, with no needless zeros."""
    return points(value).rstrip("0").removesuffix(".")


def percent(value: object) -> str:
    """0% and 100% are kept for never and always."""
    if not isinstance(value, int | float):
        return NOT_MEASURED
    share, whole = round(value, 9), round(100 * value)
    if whole == 0 and share > 0:
        return "<1%"
    if whole == 100 and share < 1:
        return ">99%"
    return f"{whole}%"


def count(value: object) -> str:
    return amount(value, 0)


def price(solves: object) -> str:
    return f"{count(solves)} solve{'s' * (solves != 1)}" if solves else "free"


def tone(value: object) -> str:
    """The class that colours a signed figure."""
    if not isinstance(value, int | float) or round(value, 2) == 0:
        return ""
    return "gain" if value > 0 else "cost"
