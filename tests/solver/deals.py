"""Seeded deals and the referee's cases, for the solver's tests."""

import json
import random
from pathlib import Path

import solver
from solver.game.board import Board
from solver.game.cards import JOKERS, card_name, cards_of, deck
from solver.game.formats import FORMATS

STREET_FORMATS = [key for key, game in FORMATS.items() if not game.is_taiwanese]
FOULED_BOARD = "2s 2h 2d / 3s 3h 4d 5c 7d / 4s 6h 8d 9c Jc"


def cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def shuffled(format_key, seed, jokers_within=None):
    """One-card masks. `jokers_within` moves any jokers into the first so many."""
    chance = random.Random(seed)
    cards = [1 << card for card in cards_of(deck(FORMATS[format_key].jokers))]
    chance.shuffle(cards)
    if jokers_within:
        cards.sort(key=lambda card: not card & JOKERS)
        cards[:jokers_within] = chance.sample(cards[:jokers_within], jokers_within)
    return cards


def text_of(cards):
    return " ".join(card_name(card.bit_length() - 1) for card in cards)


def board_of(cards, sizes=(3, 5, 5)):
    top, middle, bottom = sizes
    return Board(sum(cards[:top]), sum(cards[top : top + middle]), sum(cards[top + middle : top + middle + bottom]))


def turns(format_key, seed, players=2):
    """Every request of a hand that the policy plays."""
    game, cards = FORMATS[format_key], shuffled(format_key, seed)
    boards, discards = ["//"] * players, [""] * players
    for placed in game.street_counts[:-1]:
        for seat in range(players):
            hand = [cards.pop() for _ in range(game.draw_cards if placed else game.opening_cards)]
            request = {
                "format": format_key,
                "hand": text_of(hand),
                "board": boards[seat],
                "dead": discards[seat],
                "opponents": boards[seat + 1 :] + boards[:seat],
            }
            yield request
            best = solver.solve(request | {"effort": "instant", "top": 1})["candidates"][0]
            boards[seat], discards[seat] = best["board"], f"{discards[seat]} {best['discard']}"
