"""pokerkit is the outside oracle for the order of hands."""

from itertools import combinations_with_replacement, pairwise

import pokerkit
import pytest

from solver.game.cards import RANKS, format_cards
from solver.game.notation import parse_cards
from solver.game.strength import high_strength, low_order
from solver.game.taiwanese import holdem_strength, omaha_strength
from tests.solver.deals import shuffled


def distinct_hands(size):
    for ranks in combinations_with_replacement(RANKS, size):
        if len(set(ranks)) > 1 or size < 5:
            yield "".join(rank + "cdhs"[place % 4] for place, rank in enumerate(ranks))
        if len(set(ranks)) == 5:
            yield "".join(rank + "s" for rank in ranks)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(high_strength, pokerkit.StandardHighHand), (low_order, pokerkit.StandardLowHand)]
)
def test_all_five_card_hands_are_in_pokerkits_order(ours, theirs):
    strengths = {ours(parse_cards(hand)): hand for hand in distinct_hands(5)}
    assert len(strengths) == 7462
    assert all(weaker < stronger for weaker, stronger in pairwise(theirs(strengths[key]) for key in sorted(strengths)))


def test_there_are_455_tops():
    assert len({high_strength(parse_cards(hand)) for hand in distinct_hands(3)}) == 455


@pytest.mark.parametrize(
    ("hole_cards", "ours", "theirs"),
    [
        (1, holdem_strength, pokerkit.StandardHighHand),
        (2, holdem_strength, pokerkit.StandardHighHand),
        (4, omaha_strength, pokerkit.OmahaHoldemHand),
    ],
)
def test_taiwanese_rows_make_the_hands_that_pokerkit_finds(hole_cards, ours, theirs):
    for seed in range(100):
        cards = shuffled("taiwanese", seed)
        hole, community = sum(cards[:hole_cards]), sum(cards[-5:])
        best = theirs.from_game(format_cards(hole).replace(" ", ""), format_cards(community).replace(" ", ""))
        assert ours(hole, community) == high_strength(parse_cards("".join(map(repr, best.cards))))
