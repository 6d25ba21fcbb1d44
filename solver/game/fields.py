"""Typed reading of a request's JSON fields."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from solver.game.errors import MalformedInputError, either, quoted


def read_object(value: object, known: Collection[str], what: str, field: str | None = None) -> dict[str, Any]:
    """A JSON object without its nulls. An unknown key is refused, lest a misspelt one be silently ignored."""
    if not isinstance(value, Mapping):
        raise MalformedInputError("invalid_field", f"{what} must be a JSON object.", field)
    for key in value:
        if key not in known:
            raise MalformedInputError("unknown_field", f"{what} has no {quoted(key)}; use {either(known)}.", field)
    return {key: item for key, item in value.items() if item is not None}


def read_text(value: object, field: str) -> str:
    if not isinstance(value, str):
        raise MalformedInputError("invalid_field", f"{field} must be text.", field)
    return value


def read_list(value: object, field: str, most: int) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise MalformedInputError("invalid_field", f"{field} must be a list.", field)
    if len(value) > most:
        raise MalformedInputError("too_many", f"{field} lists {len(value)} items; the most is {most}.", field)
    return list(value)


def read_choice(value: object, choices: Collection[str], field: str) -> str:
    choice = read_text(value, field).strip().lower()
    if choice not in choices:
        raise MalformedInputError(f"unknown_{field}", f"Unknown {field} {quoted(value)}; use {either(choices)}.", field)
    return choice


def read_flag(value: object, name: str, field: str | None = None) -> bool:
    if not isinstance(value, bool):
        raise MalformedInputError("invalid_field", f"{name} must be true or false.", field or name)
    return value


def read_number(value: object, name: str, low: float, high: float, field: str | None = None) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise MalformedInputError("invalid_field", f"{name} must be a number from {low:,} to {high:,}.", field or name)
    return plain_number(value)


def read_whole(value: object, name: str, low: int, high: int, field: str | None = None) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high or value % 1:
        message = f"{name} must be a whole number from {low:,} to {high:,}."
        raise MalformedInputError("invalid_field", message, field or name)
    return int(value)


def parse_numbers(text: str, name: str, field: str | None = None) -> list[float]:
    """As a person types a list: "20 5 10", "20, 5, 10", "20/5/10" or "[20, 5, 10]"."""
    try:
        return [plain_number(float(word)) for word in re.findall(r"[^\s,;/\[\]]+", text)]
    except (ValueError, OverflowError) as error:
        message = f"{name} must be numbers with spaces or commas between them, not {quoted(text)}."
        raise MalformedInputError("invalid_field", message, field or name) from error


def plain_number(value: float) -> float:
    """9.0 as 9, so that equal requests have equal JSON."""
    return int(value) if value == int(value) else value
