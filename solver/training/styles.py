"""Measures the styles of play from which `game/pricing.py` prices Fantasyland in any room."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.board import BOTTOM, MIDDLE, TOP
from solver.game.cards import RANKS
from solver.game.formats import ENTRY_HANDS, FANTASY_CARDS, FORMATS
from solver.game.pricing import DECK_FORMATS, STYLES_FILE, Style, deck_name, play_name
from solver.game.royalties import HIGH_KINDS, LOW_KINDS
from solver.game.rules import CHART_HANDS, Rules, default_rules
from solver.policy.engine import build_engine
from solver.policy.records import Engine
from solver.policy.weights import shipped_weights
from solver.training.games import play_hands

_PAID_FOR_A_STAY: Final = (0, 3, 6, 10, 20, 1000)  # the most royalties that each style gives up for one
_ENTRY_SCALES: Final = (0, 0.5, 1, 1.6, 2.6, 4)  # of the format's own prices
_FLAT_PRICES: Final = (10, 20, 35)  # for a ladder that deals every entry alike
_TRIPS: Final = HIGH_KINDS.index("trips")
_DECIMALS: Final = 5


def ship_styles(hands: int, seed: int, report: Callable[[str], None]) -> None:
    games = [default_rules(key) for key, game in FORMATS.items() if not game.is_taiwanese]
    classic = default_rules("classic")
    games.append(replace(classic, format=replace(classic.format, jokers=True)))
    decks = {deck_name(rules.format): rules for rules in map(default_rules, DECK_FORMATS)}
    styles: dict[str, Any] = {"hands": hands, "fantasy": {}, "normal": {}}
    for deck, rules in decks.items():
        styles["fantasy"][deck] = {cards: _fantasy_styles(rules, cards, hands, seed) for cards in FANTASY_CARDS}
        report(f"Fantasyland hands: {deck}")
    for rules in games:
        styles["normal"][play_name(rules.format)] = _normal_styles(rules, decks[deck_name(rules.format)], hands, seed)
        report(f"Normal hands: {play_name(rules.format)}")
    written = json.dumps(styles, default=asdict, separators=(",", ":"))
    STYLES_FILE.write_text(written.replace('{"rows"', '\n{"rows"') + "\n", encoding="utf-8")


def _engine(rules: Rules) -> Engine:
    return build_engine(rules, shipped_weights(rules.format.key).arrays)


def _dealing(rules: Rules, cards: int) -> Rules:
    """The same game, in which a stay deals so many cards."""
    game, prices = replace(rules.format, fantasy_stay=cards), dict(rules.fantasy_values)
    return replace(rules, format=game, fantasy_values=tuple((n, prices.get(n, 0)) for n in game.fantasy_counts))


def _fantasy_styles(usual: Rules, cards: int, hands: int, seed: int) -> list[Style]:
    """Each hand is set for points alone, and to stay at any cost. A style takes the second if it is cheap enough."""
    rules = _dealing(usual, cards)
    normal = _engine(rules)

    def played(stay_value: float, on_middle: bool) -> NDArray[Any]:
        setter = replace(rules.with_fantasy_values({cards: stay_value}), stay_on_middle_full_house=on_middle)
        return play_hands(_engine(setter), normal, hands, seed + cards, cards)["finishes"]

    greedy, styles = played(0, False), []
    for on_middle in (False,) if rules.format.low_middle else (False, True):
        staying = played(_PAID_FOR_A_STAY[-1], on_middle)
        cost = (greedy["royalties"] - staying["royalties"])[:, :1]
        styles += [_style(usual, np.where(cost <= most, staying, greedy), 0) for most in _PAID_FOR_A_STAY]
    return styles


def _normal_styles(rules: Rules, deck: Rules, hands: int, seed: int) -> list[Style]:
    """Their rows are counted from those of the normal hand that `_fantasy_styles` met, on the same cards."""
    prices, cards = dict(rules.fantasy_values), deck.format.fantasy_counts[0]
    choices = [{count: scale * points for count, points in prices.items()} for scale in _ENTRY_SCALES]
    if len(set(rules.format.fantasy_entry) - {0}) > 1:
        choices += [dict.fromkeys(prices, float(points)) for points in _FLAT_PRICES]
    setter = _engine(deck)

    def style(played: Rules) -> Style:
        return _style(rules, play_hands(setter, _engine(_dealing(played, cards)), hands, seed, cards)["finishes"], 1)

    met = style(deck)
    return [
        replace(each, rows=round(each.rows - met.rows, _DECIMALS), scoops=round(each.scoops - met.scoops, _DECIMALS))
        for each in (style(rules.with_fantasy_values(choice)) for choice in choices)
    ]


def _style(rules: Rules, finishes: NDArray[Any], seat: int) -> Style:
    """Of one seat of heads-up `finishes` (hands, seats)."""
    # A ladder that deals each entry its own number of cards tells which one was made, and so does such a chart.
    rungs = tuple(FANTASY_CARDS[: len(ENTRY_HANDS)])
    ladder = replace(rules.format, fantasy_entry=rungs, fantasy_stay=None)
    counter = replace(rules, format=ladder, fantasy_values=tuple((n, 0) for n in ladder.fantasy_counts), wheel=0)
    pairs, trips = np.arange(1, 2 * len(RANKS) + 1).reshape(2, -1).tolist()
    counter = replace(counter, top_pairs=tuple(pairs), top_trips=tuple(trips))
    tables = build_engine(replace(counter, stay_on_middle_full_house=True), shipped_weights(rules.format.key).arrays)
    strengths = finishes["strengths"] * (finishes["fouled"] == 0)[..., None]
    own, low = strengths[:, seat], rules.format.low_middle
    rows = np.sign(own - strengths[:, 1 - seat]).sum(axis=1)
    kinds, paid, keeps, entry = (tables[name][np.arange(3), own] for name in ("hand_kind", "royalty", "keeps", "entry"))
    wheels = low & (kinds[:, MIDDLE] == LOW_KINDS.index("wheel"))

    def mean(values: Any) -> float:
        return round(float(np.mean(values)), _DECIMALS)

    def chart(row: int) -> list[float]:
        return [mean(kinds[:, row] == _TRIPS + hand) for hand in range(len(CHART_HANDS))]

    return Style(
        rows=mean(rows),
        scoops=mean(np.sign(rows) * (abs(rows) == 3)),
        fixed_royalties=mean(low * paid[:, MIDDLE]),
        top_pairs=[mean(paid[:, TOP] == number) for number in pairs],
        top_trips=[mean(paid[:, TOP] == number) for number in trips],
        wheels=mean(wheels),
        middles=[0.0] * len(CHART_HANDS) if low else chart(MIDDLE),
        bottoms=chart(BOTTOM),
        stays=[mean(keeps[:, TOP] | keeps[:, BOTTOM]), mean(keeps.any(axis=1))],
        entries=[
            [mean((entry[:, TOP] == rung) & (wheels == wheel)) for rung in (0, *rungs)] for wheel in (False, True)
        ],
    )
