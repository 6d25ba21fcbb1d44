"""The fields that name a game, for every form that starts one."""

from collections.abc import Collection
from typing import Any, Final

from django import forms

from solver import InputError
from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.rules import MOST_FANTASY_VALUE, MOST_STACK, ROYALTY_RANGES, default_rules

FANTASY_COUNTS: Final = sorted({cards for game in FORMATS.values() for cards in game.fantasy_counts})
STAY_FIELD: Final = "stay_on_middle_full_house"
HOUSE_FIELDS: Final = (*ROYALTY_RANGES, STAY_FIELD, *(f"fantasy_{cards}" for cards in FANTASY_COUNTS))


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
    top_trips = _royalty("top_trips", "222 on top pays")
    wheel = _royalty("wheel", "The wheel pays")
    stay_on_middle_full_house = forms.ChoiceField(
        label="A full house in the middle",
        required=False,
        choices=[("", "As the format has it"), ("yes", "Stays in Fantasyland"), ("no", "Does not stay")],
    )

    def __init__(self, *args: Any, allowed_formats: Collection[str] = FORMATS, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["format"].choices = [  # type: ignore[attr-defined]
            (key, game.name if key in allowed_formats else f"{game.name} (not in your plan)")
            for key, game in FORMATS.items()
        ]
        for cards in FANTASY_COUNTS:
            self.fields[f"fantasy_{cards}"] = forms.FloatField(
                label=f"{cards}-card Fantasyland is worth", required=False, min_value=0, max_value=MOST_FANTASY_VALUE
            )

    def rules(self) -> dict[str, Any]:
        """The format, house and stack of a request."""
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        house: dict[str, Any] = {name: given[name] for name in ROYALTY_RANGES if name in given}
        if STAY_FIELD in given:
            house[STAY_FIELD] = given[STAY_FIELD] == "yes"
        if values := {str(cards): given[f"fantasy_{cards}"] for cards in FANTASY_COUNTS if f"fantasy_{cards}" in given}:
            house["fantasy_values"] = values
        return {"format": given.get("format", DEFAULT_FORMAT), "house": house, "stack": given.get("stack")}

    @staticmethod
    def initial_rules(request: dict[str, Any]) -> dict[str, Any]:
        """The other way round."""
        house = dict(request.get("house") or {})
        values = {f"fantasy_{cards}": points for cards, points in house.pop("fantasy_values", {}).items()}
        if STAY_FIELD in house:
            house[STAY_FIELD] = "yes" if house[STAY_FIELD] else "no"
        return {"format": request.get("format"), "stack": request.get("stack"), **house, **values}

    def add_input_error(self, error: InputError) -> None:
        self.add_error(error.field if error.field in self.fields else None, error.message)

    def house_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in HOUSE_FIELDS]

    def has_house_rules(self) -> bool:
        return any(self[name].value() not in (None, "") for name in ("stack", *HOUSE_FIELDS) if name in self.fields)

    @staticmethod
    def format_facts() -> dict[str, Any]:
        """For static/js/rules-form.js: the seats of each format, and the default of each house rule that it has."""
        return {key: _facts(key) for key in FORMATS}


def _facts(format_key: str) -> dict[str, Any]:
    rules = default_rules(format_key)
    game = rules.format
    house: dict[str, Any] = {f"fantasy_{cards}": points for cards, points in rules.fantasy_values}
    if not game.is_taiwanese:
        middle = {"wheel": rules.wheel} if game.low_middle else {"middle_trips": rules.middle_trips, STAY_FIELD: ""}
        house |= {"top_trips": rules.top_trips, **middle}
    return {"players": game.max_players, "fantasy": game.fantasy_counts, "draw": game.draw_cards, "house": house}
