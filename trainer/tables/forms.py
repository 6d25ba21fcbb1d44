from typing import Any

from django import forms

from solver.game.formats import FORMATS
from trainer.rooms.models import Room
from trainer.ui.forms import RulesForm, table_stakes_field


class TableForm(RulesForm):
    bots = forms.TypedChoiceField(
        coerce=int, choices=[(count, count) for count in range(1, max(game.max_players for game in FORMATS.values()))]
    )
    table_stakes = table_stakes_field()
    button_stays = forms.BooleanField(label="The button stays put during Fantasyland", required=False)

    @classmethod
    def initial_room(cls, room: Room) -> dict[str, Any]:
        return cls.initial_rules(room.request_fields()) | {"bots": room.players - 1, "button_stays": room.button_stays}

    def table(self) -> dict[str, Any]:
        return self.rules() | {name: self.cleaned_data[name] for name in ("bots", "button_stays")}
