"""What a player asks to have generated, checked and priced before anything is spent."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

from solver.game.reachable import require_player_count
from solver.game.rules import Rules
from solver.playbook.themes import THEMES, themes_for
from trainer.accounts.models import User
from trainer.core import chance, ratelimit
from trainer.core.errors import Refusal
from trainer.libraries import generation
from trainer.libraries.deals import Deal, deal_openings, tables_in_words, tables_with
from trainer.libraries.files import Heading, read_label
from trainer.libraries.handlist import HandList, read_hand_list, require_list_size
from trainer.libraries.limits import MOST_GENERATED, MOST_GENERATED_TAIWANESE, MOST_NAME_CHARACTERS
from trainer.plans.access import access_for
from trainer.plans.models import Feature


@dataclass(frozen=True)
class Order:
    heading: Heading
    deals: list[Deal]
    hand_list: HandList  # empty where the hands were dealt

    @property
    def cost(self) -> int:
        return len(self.deals)

    @property
    def tables(self) -> str:
        return tables_in_words(Counter(len(deal.opponents) + 1 for deal in self.deals))

    @property
    def seconds(self) -> float:
        return self.cost * generation.seconds_each(self.heading)


def new_seed() -> int:
    return chance.generator().randrange(2**31)


def prepare_order(
    *,
    user: User,
    rules: Rules,
    effort: str,
    size: int | None = None,
    seat: str = "both",
    theme: str = "",
    players: int | None = 2,
    facing_fantasy: bool | None = False,
    hands: str = "",
    name: str = "",
    seed: int | None = None,
) -> Order:
    """A list of `hands` takes the place of size, seat and theme. None mixes the tables, which a list then names."""
    access_for(user).require(Feature.GENERATE, rules.plan_format)
    ratelimit.LIBRARY_QUOTES.check(user)
    seed = new_seed() if seed is None else seed
    most = MOST_GENERATED_TAIWANESE if rules.format.is_taiwanese else MOST_GENERATED
    if size and size > most:
        raise Refusal("too_many_openings", f"A {rules.format.name} library may have up to {most:,} openings.", "size")
    hand_list = HandList()
    if hands.strip():
        require_list_size(len(hands))
        require_player_count(rules.format, players or 2, "players")
        hand_list = read_hand_list(hands, rules, most=most, players=players or 2)
        deals = hand_list.deals
    elif size:
        deals = deal_exactly(
            rules, size=size, seat=seat, theme=theme, seed=seed, players=players, facing_fantasy=facing_fantasy
        )
    else:
        raise Refusal("missing_size", "Give a number of openings, or a list of hands.", "size")
    name = name.strip() or default_name(rules, theme="" if hand_list.deals else theme)
    heading = Heading.for_this_engine(
        name=read_label(name, "name", MOST_NAME_CHARACTERS), rules=rules, effort=effort, seed=seed
    )
    return Order(heading, deals, hand_list)


def default_name(rules: Rules, *, theme: str) -> str:
    return f"{rules.format.name}: {THEMES[theme].label.lower()}" if theme else f"{rules.format.name} openings"


def require_possible(rules: Rules, *, seat: str, theme: str, players: int | None, facing_fantasy: bool | None) -> None:
    if theme and THEMES[theme] not in themes_for(rules.format):
        raise Refusal("impossible_theme", f"{rules.format.name} has no theme “{THEMES[theme].label}”.", "theme")
    if seat == "button" and rules.format.is_taiwanese:
        raise Refusal("impossible_seat", "Taiwanese hands are set unseen, so there is no button.", "seat")
    if players:
        require_player_count(rules.format, players, "players")
    if facing_fantasy and not rules.format.fantasy_counts:
        raise Refusal("impossible_table", "This game has no Fantasyland to face.", "facing_fantasy")
    if not tables_with(rules.format, seat=seat, players=players, facing_fantasy=facing_fantasy):
        raise Refusal("impossible_seat", f"This table has no {seat} seat among its open boards.", "seat")


def deal_exactly(
    rules: Rules,
    *,
    size: int,
    seat: str,
    theme: str,
    seed: int,
    players: int | None = 2,
    facing_fantasy: bool | None = False,
) -> list[Deal]:
    choices: dict[str, Any] = {"seat": seat, "theme": theme, "players": players, "facing_fantasy": facing_fantasy}
    require_possible(rules, **choices)
    deals = list(islice(deal_openings(rules.format, seed=seed, **choices), size))
    if len(deals) < size:
        message = f"Only {len(deals):,} different openings of this kind turned up. Ask for that many or fewer."
        raise Refusal("too_few_openings", message, "size")
    return deals
