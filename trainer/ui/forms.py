"""The fields that name a game, for every form that starts one."""

import re
from collections.abc import Collection
from typing import Any, Final

from django import forms

from solver import InputError
from solver.game.amounts import parse_stack_list, write_amount
from solver.game.fields import parse_numbers
from solver.game.formats import DEFAULT_FORMAT, FANTASY_CARDS, FORMATS
from solver.game.pricing import MOST_FANTASY_VALUE
from solver.game.reachable import MOST_LISTED_PLAYERS
from solver.game.rules import (
    CHARTS,
    MOST_ROYALTY,
    MOST_SCOOP,
    MOST_STACK,
    ROYALTY_RANGES,
    SAME_STAY,
    default_rules,
    parse_rules,
)

FANTASY_COUNTS: Final = list(FANTASY_CARDS)
NOT_IN_PLAN: Final = " (not in your plan)"
STAY_FIELD: Final = "stay_on_middle_full_house"
_TOP_FIELDS: Final = ("top_pairs", "top_trips")
_GAME_FIELDS: Final = ("jokers", "fantasy_entry", "fantasy_stay", STAY_FIELD, "scoop")
RULE_FIELDS: Final = (*_GAME_FIELDS, *_TOP_FIELDS, *ROYALTY_RANGES, *CHARTS)
HOUSE_FIELDS: Final = (*RULE_FIELDS, *(f"fantasy_{cards}" for cards in FANTASY_COUNTS))
_AS_THE_FORMAT = ("", "As the format has it")
_CHART_HELP = "Trips, straight, flush, full house, quads, straight flush, royal."


class NumbersField(forms.CharField):
    """A short list of numbers, typed with spaces or commas."""

    def __init__(self, label: str, help_text: str, placeholder: str = "") -> None:
        widget = forms.TextInput(attrs={"autocomplete": "off", "maxlength": 100, "placeholder": placeholder})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return " ".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[float] | None:
        try:
            return self.parse(super().clean(value)) or None
        except InputError as error:
            raise forms.ValidationError(error.message) from error

    def parse(self, text: str) -> list[float]:
        return parse_numbers(text, "This")


class StacksField(NumbersField):
    """Stacks run to thousands, so a comma or a space may also be part of one."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        return " / ".join(each if isinstance(each, str) else write_amount(each) for each in value)

    def parse(self, text: str) -> list[float]:
        return parse_stack_list(text, range(MOST_LISTED_PLAYERS), "This")


def table_stakes_field() -> StacksField:
    """For a RulesForm whose request takes `stacks`: declare `table_stakes = table_stakes_field()`."""
    return StacksField("Table stakes", "Or a stack for each player: yours, then each opponent's.", "No limit")


def _yes_or_no(label: str, yes: str, no: str) -> forms.TypedChoiceField:
    choices = [_AS_THE_FORMAT, ("yes", yes), ("no", no)]
    return forms.TypedChoiceField(label=label, required=False, choices=choices, coerce="yes".__eq__)


def _royalty(rule: str, label: str) -> forms.IntegerField:
    least, most = ROYALTY_RANGES[rule]
    return forms.IntegerField(label=label, required=False, min_value=least, max_value=most)


class RulesForm(forms.Form):
    """Draw the house rules with components/house_rules.html. A blank field keeps the format's default."""

    format = forms.ChoiceField(required=False, initial=DEFAULT_FORMAT)
    stack = forms.FloatField(
        label="Effective stack",
        required=False,
        min_value=1,
        max_value=MOST_STACK,
        help_text="The most that two players can win from each other in a hand.",
        widget=forms.NumberInput(attrs={"placeholder": "No limit"}),
    )
    middle_trips = _royalty("middle_trips", "Trips in the middle pay")
    top_pairs = NumbersField("Pairs on top pay", "Thirteen numbers, from 22 up to AA.")
    top_trips = NumbersField("Trips on top pay", "What 222 pays, with one more for each rank; or all thirteen.")
    wheel = _royalty("wheel", "The wheel pays")
    stay_on_middle_full_house = _yes_or_no("A full house in the middle", "Stays in Fantasyland", "Does not stay")
    jokers = _yes_or_no("Jokers", "Two jokers", "None")
    fantasy_entry = NumbersField("Fantasyland deals", "Cards for QQ, KK, AA and trips on top; 0 for none.")
    fantasy_stay = forms.TypedChoiceField(
        label="A stay deals",
        required=False,
        choices=[_AS_THE_FORMAT, (SAME_STAY, "The same again"), *((n, f"{n} cards") for n in FANTASY_COUNTS)],
        coerce=lambda choice: choice if choice == SAME_STAY else int(choice),
    )
    scoop = forms.IntegerField(label="A scoop adds", required=False, min_value=0, max_value=MOST_SCOOP)
    middle_royalties = NumbersField("The middle pays", _CHART_HELP)
    bottom_royalties = NumbersField("The bottom pays", _CHART_HELP)

    def __init__(
        self, *args: Any, allowed_formats: Collection[str] = FORMATS, played: Collection[str] = (), **kwargs: Any
    ) -> None:
        """The formats that are `played` lead the list."""
        super().__init__(*args, **kwargs)
        named = [(key, game.name + NOT_IN_PLAN * (key not in allowed_formats)) for key, game in FORMATS.items()]
        own, others = ([each for each in named if (each[0] in played) == leads] for leads in (True, False))
        self.fields["format"].choices = [*own, ("Other formats", others)] if own and others else named  # type: ignore[attr-defined]
        for cards in FANTASY_COUNTS:
            self.fields[f"fantasy_{cards}"] = forms.FloatField(
                label=f"{cards}-card Fantasyland is worth", required=False, min_value=0, max_value=MOST_FANTASY_VALUE
            )

    def clean_top_trips(self) -> float | list[float] | None:
        numbers: list[float] | None = self.cleaned_data["top_trips"]
        return numbers[0] if numbers and len(numbers) == 1 else numbers

    def clean(self) -> dict[str, Any] | None:
        """Puts the solver's refusal of one rule beside that rule's field."""
        for name in RULE_FIELDS:
            if (value := self.cleaned_data.get(name)) not in (None, ""):
                # Trips may pay no less than aces, which is said beside the trips if they were given.
                beside = {"top_trips": {"top_pairs": self.cleaned_data.get("top_pairs")}}
                if self.cleaned_data.get("top_trips") is not None:
                    beside["top_pairs"] = {"top_trips": MOST_ROYALTY}
                try:
                    parse_rules(
                        self.cleaned_data.get("format") or DEFAULT_FORMAT, {name: value, **beside.get(name, {})}
                    )
                except InputError as error:
                    self.add_error(name, re.sub(f"^{name}", "This", error.message))
        trips, chart = (self.cleaned_data.get(name) for name in ("middle_trips", "middle_royalties"))
        if chart and trips not in (None, chart[0]):
            self.add_error("middle_trips", f"The middle's chart pays {chart[0]} for trips. Clear one of the two.")
        return super().clean()

    def rules(self) -> dict[str, Any]:
        """The format, house and stack of a request, and its stacks if they were given."""
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        house: dict[str, Any] = {name: given[name] for name in RULE_FIELDS if name in given}
        if values := {str(cards): given[f"fantasy_{cards}"] for cards in FANTASY_COUNTS if f"fantasy_{cards}" in given}:
            house["fantasy_values"] = values
        stakes = {"stacks": given["table_stakes"]} if "table_stakes" in given else {}
        return {"format": given.get("format", DEFAULT_FORMAT), "house": house, "stack": given.get("stack"), **stakes}

    @staticmethod
    def initial_rules(request: dict[str, Any]) -> dict[str, Any]:
        """The other way round."""
        format_key, house = request.get("format"), dict(request.get("house") or {})
        if format_key == "jokers" and house.keys() & {"fantasy_entry", "fantasy_stay"}:
            plain = parse_rules(format_key, house | {"jokers": False})  # a player calls it "Pineapple with jokers"
            format_key, house = plain.format.key, plain.house() | {"jokers": True}
        values = {f"fantasy_{cards}": points for cards, points in house.pop("fantasy_values", {}).items()}
        house |= {name: "yes" if house[name] else "no" for name in ("jokers", STAY_FIELD) if name in house}
        stakes = {"table_stakes": request["stacks"]} if request.get("stacks") else {}
        return {"format": format_key, "stack": request.get("stack"), **stakes, **house, **values}

    def add_input_error(self, error: InputError) -> None:
        name = "table_stakes" if error.field == "stacks" and "table_stakes" in self.fields else error.field
        self.add_error(name if name in self.fields else None, error.message)

    def stack_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("stack", "table_stakes") if name in self.fields]

    def house_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in HOUSE_FIELDS]

    def has_house_rules(self) -> bool:
        return any(field.value() not in (None, "") for field in (*self.stack_fields(), *self.house_fields()))

    @staticmethod
    def format_facts() -> dict[str, Any]:
        """For static/js/rules-form.js: the seats of each format, and the default of each house rule that it has."""
        return {key: _facts(key) for key in FORMATS}


def _facts(format_key: str) -> dict[str, Any]:
    rules = default_rules(format_key)
    game = rules.format
    idle = ("jokers", STAY_FIELD, "middle_trips", "middle_royalties") if game.low_middle else ("wheel",)
    return {
        "players": game.max_players,
        "fantasy": game.fantasy_counts,
        "draw": game.draw_cards,
        "house": {}
        if game.is_taiwanese
        else {key: usual for key, usual in rules.settings().items() if key not in idle},
        "prices": rules.prices(),
    }
