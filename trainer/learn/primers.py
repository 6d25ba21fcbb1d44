"""A room's principles and its chart for the later streets: shipped for the usual rules, and otherwise worked out."""

from datetime import timedelta
from itertools import islice
from typing import Any, Final

from django.contrib.auth.models import AnonymousUser

import solver
from solver.game.rules import Rules, parse_rules
from solver.playbook import primer
from solver.playbook.later import top_pair_chart
from solver.playbook.primer import FIRST, Json
from trainer.accounts.models import User
from trainer.core import chance, ratelimit
from trainer.jobs import preparing
from trainer.learn.exploring import require_plan

KEPT: Final = timedelta(days=30)


def sheet(*, user: User | AnonymousUser, rules: Rules, table: str) -> Json:
    require_plan(user, rules)
    shipped = primer.shipped_primer(rules.format.key)["tables"]
    if rules.is_usual:
        return dict(shipped[table])
    before = shipped[FIRST] if table == FIRST else sheet(user=user, rules=rules, table=FIRST)
    return _for_room(_sheet, user, rules, table=table, start=primer.keys_of(before))


def later_streets(*, user: User | AnonymousUser, rules: Rules) -> Json:
    require_plan(user, rules)
    return dict(primer.shipped_primer(rules.format.key)["later"]) if rules.is_usual else _for_room(_chart, user, rules)


def hands_for(*, user: User, rules: Rules, table: str, keys: list[str], place: int, count: int) -> list[Json]:
    asked = _named(rules) | {"table": table, "keys": keys, "place": place, "count": count, "for": user.pk}
    return list(_hands(asked, lane=user.pk))


def _for_room(work: preparing.Slow, user: User | AnonymousUser, rules: Rules, **asked: Any) -> Json:
    """Only an account has rooms of its own."""
    assert isinstance(user, User)
    return dict(work(_named(rules) | asked, lane=user.pk, charge=lambda: ratelimit.EXPLORATIONS.check(user)))


def _named(rules: Rules) -> Json:
    figures = [rules.prices(), solver.engine_name(rules.format.key)]
    return {"format": rules.format.key, "house": rules.house(), "figures": figures}


def _rules(asked: Json) -> Rules:
    return parse_rules(asked["format"], asked["house"])


@preparing.slow("learn.principles", "Working out the principles for your room", kept=KEPT)
def _sheet(asked: Json) -> Json:
    return primer.write_sheet(_rules(asked), asked["table"], asked["start"])


@preparing.slow("learn.later", "Working out the later streets for your room", kept=KEPT)
def _chart(asked: Json) -> Json:
    return top_pair_chart(_rules(asked))


@preparing.slow("learn.principle-hands", "Dealing your hands")
def _hands(asked: Json) -> list[Json]:
    seed = chance.generator().getrandbits(62)
    dealt = primer.hands_for(_rules(asked), asked["table"], asked["keys"], asked["place"], seed)
    return list(islice(dealt, asked["count"]))
