"""Errors as a page words them. The solver and the API name a request's fields, which a player never sees."""

import re
from typing import Final

from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils.html import format_html

NOT_IN_PLAN: Final = "not_in_plan"  # the code of a form's error that links to the plans

_FIELDS: Final = {
    "hand": "the cards to place",
    "board": "your board",
    "dead": "the dead cards",
    "opponents": "an opponent’s board",
    "only": "the set",
    "set": "the set",
    "first": "the first set",
    "second": "the second set",
}
_NAME = "|".join(_FIELDS)
# A field's name stands after "in", or begins a clause; the words that follow tell it from plain English.
_NAMED = re.compile(
    rf"(?<=\bin )({_NAME})(?= is | has | needs | and in |[.:])|(?:^|(?<=[;:] ))({_NAME})(?= is | has | gives | places )"
)
_PHRASES: Final = {
    "hand is empty: give the cards to place.": "There are no cards to place yet.",
    "hand has ": "The hand has ",
    "hand is ": "The hand is ",
    "dead is ": "The list of dead cards is ",
}
_BY_CODE: Final = {
    "required": "Fill this in.",
    "max_value": "The most is {limit_value:,}.",
    "min_value": "The least is {limit_value:,}.",
    "max_length": "That is {show_value:,} characters, and the most is {limit_value:,}.",
    "invalid_choice": "Choose one of those listed.",
}
_DJANGOS_OWN = ("Ensure this value", "This field is required", "Select a valid choice")


def plainly(message: object) -> str:
    """A message with "the dead cards" for `dead`, and so on."""
    text = str(message)
    for phrase, plain in _PHRASES.items():
        if text.startswith(phrase):
            text = plain + text.removeprefix(phrase)

    def words(match: re.Match[str]) -> str:
        named = _FIELDS[match[1] or match[2]]
        return named.capitalize() if match.start() == 0 else named

    return _NAMED.sub(words, text)


def form_error(error: ValidationError) -> str:
    message = " ".join(error.messages)
    if error.code == NOT_IN_PLAN:
        return format_html('{} <a href="{}">Compare plans</a>', message, reverse("plans:pricing"))
    if error.code in _BY_CODE and message.startswith(_DJANGOS_OWN):
        return _BY_CODE[error.code].format(**error.params or {})
    return plainly(message)
