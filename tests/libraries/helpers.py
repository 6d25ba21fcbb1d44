"""Small libraries that the real solver fills."""

import json
from functools import cache

from solver.game.rules import parse_rules
from trainer.libraries.building import solve_deal
from trainer.libraries.deals import Deal
from trainer.libraries.files import Heading
from trainer.libraries.models import Library
from trainer.libraries.services import new_slug, store_openings

BUTTON = ("Qs Qh 9d 5c 3h", ["Ks / 7d 7h / Jc Tc"])
HANDS = {
    "pineapple": ["As Ah Kd 7c 2s", "Ks Jh 9h 4h 2c", "8s 8d 5h 5c Qd", "Td 9c 8h 7s 3d", "6s 6h 6d Ac Js", BUTTON],
    "jokers": ["X1 Ah Kd 7c 2s", BUTTON],
    "taiwanese": ["As Ah Kd 7c 2s 9d 4h", "Qs Js Th 9h 5d 5c 3s"],
}


def heading_for(format="pineapple", house=None, name=None):
    rules = parse_rules(format, house)
    return Heading.for_this_engine(name=name or f"{rules.format.name} starter", rules=rules, effort="quick", seed=1)


@cache
def _solve(format, house, hand, opponents):
    return solve_deal(Deal(hand, list(opponents)), heading_for(format, json.loads(house)))


def solved_hands(format="pineapple", *, hands=None, house=None):
    hands = HANDS.get(format, ["As Ah Kd 7c 2s", BUTTON]) if hands is None else hands
    deals = [(each, ["//"]) if isinstance(each, str) else each for each in hands]
    return [_solve(format, json.dumps(house), hand, tuple(opponents)) for hand, opponents in deals]


def make_library(format="pineapple", *, hands=None, owner=None, slug=None, shared=None, house=None, name=None):
    """With no owner it is the format's starter library."""
    heading = heading_for(format, house, name or (owner and "My openings"))
    library = Library.objects.create(
        slug=slug or (new_slug(heading.name) if owner else format),
        source=Library.Source.GENERATED if owner else Library.Source.STARTER,
        owner=owner,
        shared=owner is None if shared is None else shared,
        **heading.fields(),
    )
    store_openings(library, enumerate(solved_hands(format, hands=hands, house=house), start=1))
    return library
