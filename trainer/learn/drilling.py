"""Drills of a class of openings, whose feedback names the rule."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any, Final, NamedTuple

from solver import parse_request
from solver.game.position import Position
from solver.game.rules import Rules
from solver.playbook.classes import OpeningClass
from solver.playbook.playbook import shipped_playbook
from solver.playbook.primer import class_at, keys_of
from solver.playbook.sampling import sample_class
from solver.study.grading import LIMITS, Grade
from trainer.accounts.models import User
from trainer.core import chance, ratelimit
from trainer.core.errors import Refusal
from trainer.drills import sessions, spots
from trainer.drills.models import DrillSession
from trainer.drills.questions import Item
from trainer.learn import exploring, primers

HANDS: Final = 10
EXCEPTION: Final = "By Setwise’s estimate, this hand is an exception to it."
_DEALT: Final = 200  # enough to meet each rule


class Ruled(NamedTuple):
    position: Position
    rule: int
    note: str
    is_exception: bool = False


def explored_hands(user: User, of: OpeningClass) -> list[Ruled]:
    reply = exploring.explore(who=user, of=of)
    game = {"format": of.rules.format.key, "house": of.rules.house()}

    def ruled(hand: dict[str, Any]) -> Ruled:
        position = parse_request(game | {"hand": hand["hand"], "opponents": hand["opponents"]}).position
        note = f"Rule {hand['rule']}: {reply['rules'][hand['rule'] - 1]['text']}"
        is_exception = hand["loss"] >= LIMITS[Grade.GOOD]
        return Ruled(position, hand["rule"], f"{note} {EXCEPTION}" if is_exception else note, is_exception)

    return list(map(ruled, reply["hands"]))


def playbook_hands(of: OpeningClass) -> list[Ruled]:
    playbook = shipped_playbook(of.rules.format.key)

    def ruled(position: Position) -> Ruled:
        rule, board = playbook.set_for(position.hand)
        return Ruled(position, rule.number, f"Rule of thumb {rule.number}: {rule.text}\nThat gives {board}.")

    seed = chance.generator().getrandbits(62)
    return list(map(ruled, sample_class(replace(of, seed=seed), _DEALT).positions()))


def spread(hands: list[Ruled], count: int) -> list[Ruled]:
    """Different hands, at random but from each rule in turn, so that the exceptions come up too."""
    rng = chance.generator()
    by_rule: dict[int, list[Ruled]] = {}
    for hand in {hand.position.key(): hand for hand in rng.sample(hands, len(hands))}.values():
        by_rule.setdefault(hand.rule, []).append(hand)
    chosen = list(filter(None, chain.from_iterable(zip_longest(*by_rule.values()))))[:count]
    return rng.sample(chosen, len(chosen))


def start(*, user: User, of: OpeningClass, by_playbook: bool, return_url: str = "") -> DrillSession:
    """An unfinished drill of the same class is resumed."""
    exploring.require_plan(user, of.rules)
    tag = f"{'playbook' if by_playbook else 'rules'}:{exploring.key_of(of)[:24]}"
    return _started(
        user, tag, of.title, lambda: playbook_hands(of) if by_playbook else explored_hands(user, of), return_url
    )


def start_principle(*, user: User, rules: Rules, table: str, number: str, return_url: str = "") -> DrillSession:
    """Hands on which one principle is used. `number` is as the page counts them."""
    sheet = primers.sheet(user=user, rules=rules, table=table)
    places = {str(place + 1): place for place in range(len(sheet["principles"]))}
    if number not in places:
        raise Refusal("invalid_field", "There is no such principle. Open Library and choose one.", "principle")
    place, principle = places[number], sheet["principles"][places[number]]

    def deal() -> list[Ruled]:
        dealt = primers.hands_for(user=user, rules=rules, table=table, keys=keys_of(sheet), place=place, count=HANDS)
        note = f"Principle {number}: {principle['advice']}"
        return [
            Ruled(parse_request(hand["position"]).position, place, f"{note}\nThe principles give {hand['board']}.")
            for hand in dealt
        ]

    tag = f"principle:{number}:{exploring.key_of(class_at(rules, table))[:20]}"
    return _started(user, tag, principle["title"], deal, return_url)


def _started(user: User, tag: str, title: str, deal: Callable[[], list[Ruled]], return_url: str) -> DrillSession:
    if unfinished := DrillSession.objects.filter(user=user, tag=tag, finished_at=None).first():
        return unfinished
    ratelimit.NEW_DRILLS.check(user)
    chosen = spread(deal(), HANDS)
    made = spots.from_player([(hand.position, None) for hand in chosen], user=user)
    items = [
        Item(spot, hand.note, suits=spot.position.suits_onto(hand.position))
        for spot, hand in zip(made, chosen, strict=True)
    ]
    return sessions.start_list(user=user, title=title, items=items, tag=tag, return_url=return_url)
