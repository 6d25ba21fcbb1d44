"""Measures the factors of `search/habits.py`: which cards the policy throws away, given only the board that it made."""

import json
import random
from collections.abc import Iterator
from typing import Final

import numpy as np

from solver.api import favourite
from solver.game.board import Board
from solver.game.cards import cards_of, deck
from solver.game.pricing import DECK_FORMATS, deck_name
from solver.game.record import HandRecord, play_out, shuffled_deck
from solver.game.rules import Rules, default_rules
from solver.search.habits import HABITS_FILE, traits

_STEPS: Final = 150
_PRIOR: Final = 3.0  # discards' worth of belief that a trait means nothing


def _boards_met(rules: Rules, hands: int, rng: random.Random) -> Iterator[tuple[Board, int, int]]:
    """Each board after a draw, its player's discards so far, and the cards still in the deck."""
    for _ in range(hands):
        table = HandRecord(rules, (0,) * rng.choice((2, 3)))
        record = play_out(table, shuffled_deck(rules, rng), lambda _, at: favourite(at))
        left, thrown = deck(rules.format.jokers), [0] * len(table.fantasy)
        for seat, board, discards in record.turns:
            left, thrown[seat] = left & ~(board.cards | discards), thrown[seat] | discards
            if discards:
                yield board, thrown[seat], left


def _fit(rules: Rules, hands: int, rng: random.Random) -> dict[str, float]:
    """Each discard is taken as a choice between itself and the cards in the deck, in proportion to their weights."""
    names: dict[str, int] = {}
    pairs: list[tuple[int, int]] = []  # a card met, and one of its traits
    cards: list[tuple[int, int]] = []  # its board, and whether it was thrown
    for number, (board, thrown, left) in enumerate(_boards_met(rules, hands, rng)):
        unseen = cards_of(thrown | left)
        for card, found in zip(unseen, traits(board, unseen, rules.format), strict=True):
            pairs += [(len(cards), names.setdefault(name, len(names))) for name in found]
            cards.append((number, thrown >> card & 1))
    (card_of, trait_of), (board_of, was_thrown) = np.array(pairs).T, np.array(cards).T
    logs, seen = np.zeros(len(names)), np.bincount(trait_of, was_thrown[card_of])
    for _ in range(_STEPS):
        weights = np.exp(np.bincount(card_of, logs[trait_of]))
        choice = np.bincount(board_of, weights * (1 - was_thrown))[board_of] + weights
        shares = np.where(was_thrown, 1 / choice, np.bincount(board_of, was_thrown / choice)[board_of])
        expected = np.bincount(trait_of, (weights * shares)[card_of])
        logs += np.log((seen + _PRIOR) / (expected + _PRIOR * np.exp(logs))) / 3  # a card has several traits
    return {name: round(float(np.exp(logs[at])), 3) for name, at in sorted(names.items())}


def ship_habits(hands: int, seed: int) -> None:
    games = map(default_rules, DECK_FORMATS)
    factors = {deck_name(rules.format): _fit(rules, hands, random.Random(seed)) for rules in games}
    HABITS_FILE.write_text(json.dumps({"hands": hands, "factors": factors}, indent=1) + "\n", encoding="utf-8")
