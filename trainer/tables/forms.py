from django import forms

from solver.game.formats import FORMATS
from trainer.ui.forms import RulesForm


class TableForm(RulesForm):
    bots = forms.TypedChoiceField(
        coerce=int, choices=[(count, count) for count in range(1, max(game.max_players for game in FORMATS.values()))]
    )
