"""What the fuzzer feeds, and what must hold: a parser refuses its input by name, or reads back what it writes."""

import json
from contextlib import contextmanager

import solver
from solver.game.cards import format_cards
from solver.game.formats import FORMATS
from solver.game.notation import parse_board, parse_cards
from solver.game.rules import parse_rules
from trainer.core.errors import Refusal
from trainer.libraries.files import read_library, write_library
from trainer.libraries.handlist import read_hand_file, read_hand_list

FORMAT_KEYS = list(FORMATS)

REQUEST = {
    "format": "pineapple",
    "hand": "Kh 9c 4d",
    "board": "Qs / Kc 7c / Ah 8h",
    "dead": "2c",
    "opponents": ["Ad / 3s 3c / Jd Js", "fantasy:14"],
    "house": {"middle_trips": 0, "fantasy_values": {"14": 9}},
    "stack": 50,
    "only": ["Qs / Kh Kc 7c / Ah 9c 8h"],
    "rollouts": 10,
    "top": 3,
    "seed": 1,
}
# The figures need only be consistent: this is a parser's input, not a result.
CANDIDATE = {
    "board": "As Ah / 2s / Kd 7c",
    "method": "rollouts",
    "rollouts": 10,
    "tied": True,
    **dict.fromkeys(("ev", "ci95", "row_points", "foul_rate", "fantasy_rate"), 1),
    **dict.fromkeys(("royalty_net", "fantasy_net", "stack_adjustment", "loss", "loss_ci95"), 0),
}
LIBRARY = {
    "kind": "setwise-library",
    "version": 1,
    "name": "Aces",
    "format": "pineapple",
    "house": {"middle_trips": 0},
    "fantasy_values": {"14": 9},
    "engine": "none",
    "effort": "quick",
    "seed": 1,
    "openings": [
        {
            "hand": "As Ah Kd 7c 2s",
            "opponents": ["//"],
            "notes": ["A"],
            "candidates": [CANDIDATE],
            "estimates": [0] * 232,
        }
    ],
}


@contextmanager
def may_refuse():
    try:
        yield
    except (solver.InputError, Refusal) as error:
        assert error.code
        assert len(error.message.splitlines()) == 1, "a refusal is one line"
        assert b"\0" not in error.message.encode(), "a refusal can be printed and stored"


@contextmanager
def must_accept():
    try:
        yield
    except (solver.InputError, Refusal) as error:
        raise AssertionError(f"Setwise refused what it wrote itself: {error.message}") from error


def split_format(data):
    """The first byte picks the format."""
    return FORMATS[FORMAT_KEYS[sum(data[:1]) % len(FORMAT_KEYS)]], data[1:]


def _slots(value):
    keys = list(value) if isinstance(value, dict) else range(min(len(value), 2)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from _slots(value[key])


def with_one_change(document, data):
    """Replace the value that the first byte picks. Edits to the raw text would seldom get past the JSON parser."""
    document = json.loads(json.dumps(document))
    slots = list(_slots(document))
    holder, key = slots[sum(data[:1]) % len(slots)]
    text = data[1:].decode(errors="surrogateescape")
    try:
        holder[key] = json.loads(text)
    except (ValueError, RecursionError):
        holder[key] = text
    return document


def no_change_seeds(document):
    return [bytes([index]) + json.dumps(holder[key]).encode() for index, (holder, key) in enumerate(_slots(document))]


def notation(data):
    format, rest = split_format(data)
    text = rest.decode(errors="surrogateescape")
    with may_refuse():
        cards = parse_cards(text, format.jokers)
        with must_accept():
            assert parse_cards(format_cards(cards), format.jokers) == cards
    with may_refuse():
        board = parse_board(text, format)
        with must_accept():
            assert parse_board(str(board), format) == board


def request(data):
    with may_refuse():
        parsed = solver.parse_request(with_one_change(REQUEST, data))
        with must_accept():
            assert solver.parse_request(json.loads(json.dumps(parsed.to_json(), allow_nan=False))) == parsed


def hand_list(data):
    format, rest = split_format(data)
    rules = parse_rules(format.key, None)
    with may_refuse():
        found = read_hand_list(read_hand_file(rest), rules, most=100)
        with must_accept():
            assert read_hand_list(found.text(), rules).deals == found.deals


def library_file(data):
    with may_refuse():
        heading, openings = read_library(data, most_bytes=1_000_000)
        with must_accept():
            assert read_library("".join(write_library(heading, openings)).encode()) == (heading, openings)


def library_fields(data):
    library_file(json.dumps(with_one_change(LIBRARY, data)).encode())


HANDS = ["As Ah Kd 7c 2s", "A♠️,10♥-x JK2 joker", "top: Qs Qh\nmid:\nback: 9d5c3h", "Qs X / | 9d 5c 3h"]
LISTS = [
    "My hands\n\n1. As Ah Kd 7c 2s # aces\nQs Qh 9d 5c 3h vs Ks / 7d 7h / Jc Tc",
    'sep=;\r\nHand;Opponent;Note\r\n"As Ah Kd 7c 2s";"Ks / 7d 7h / Jc Tc";"a\nb"',
    "c1,c2,c3,c4,c5\nAs,X,Kd,7c,2s\n",
]


def _in_each_format(texts, encodings=("utf-8",)):
    return [bytes([i]) + text.encode(to) for i in range(len(FORMAT_KEYS)) for text in texts for to in encodings]


# Each target, with the inputs that its search starts from.
TARGETS = {
    "notation": (notation, _in_each_format(HANDS)),
    "request": (request, no_change_seeds(REQUEST)),
    "hand-list": (hand_list, _in_each_format(LISTS, ("utf-8", "utf-16"))),
    "library-file": (library_file, [json.dumps(LIBRARY, separators=(",", ":")).encode()]),
    "library-fields": (library_fields, no_change_seeds(LIBRARY)),
}
