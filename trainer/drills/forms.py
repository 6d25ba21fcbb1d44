from typing import Any

from django import forms

from solver.game.formats import FORMATS
from solver.study.themes import THEME_CHOICES
from trainer.accounts.models import User
from trainer.drills.custom import KINDS, LONGEST_PATTERN, Filters
from trainer.drills.habits import HABITS, TOPICS
from trainer.drills.models import FEWEST_DAILY_HANDS, LONGEST_CLOCK, MOST_HANDS, SHORTEST_CLOCK
from trainer.libraries import patterns
from trainer.libraries.models import Library, Seat
from trainer.libraries.selectors import usable_libraries
from trainer.plans.access import access_for

SIZES = [("10", "10"), ("20", "20"), ("50", "50"), ("", "No limit")]
CLOCKS = [("", "Off"), ("10", "10 s"), ("20", "20 s"), ("60", "60 s")]


class LeakForm(forms.Form):
    habit = forms.ChoiceField(choices=list(HABITS.items()), required=False, widget=forms.HiddenInput)
    topic = forms.ChoiceField(choices=list(TOPICS.items()), required=False, widget=forms.HiddenInput)
    misses = forms.BooleanField(required=False, label="My misses only")


class DrillForm(LeakForm):
    kind = forms.ChoiceField(choices=list(KINDS.items()), required=False, widget=forms.RadioSelect, label="Drill")
    format = forms.ChoiceField(required=False)
    library = forms.CharField(required=False, max_length=80, widget=forms.Select)
    seat = forms.ChoiceField(choices=[("", "Either seat"), *Seat.choices], required=False)
    theme = forms.ChoiceField(choices=[("", "Any theme"), *THEME_CHOICES], required=False)
    pattern = forms.CharField(required=False, max_length=LONGEST_PATTERN, widget=forms.HiddenInput)
    close = forms.BooleanField(required=False, label="Close decisions only")
    saved = forms.BooleanField(required=False, widget=forms.HiddenInput)
    review = forms.IntegerField(required=False, min_value=1, widget=forms.HiddenInput)
    size = forms.IntegerField(
        required=False, min_value=1, max_value=MOST_HANDS, widget=forms.RadioSelect(choices=SIZES), label="Hands"
    )
    clock = forms.IntegerField(
        required=False, min_value=SHORTEST_CLOCK, max_value=LONGEST_CLOCK, widget=forms.RadioSelect(choices=CLOCKS)
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        allowed = {"pineapple", *access_for(user).formats}
        self.fields["format"].choices = [  # type: ignore[attr-defined]
            (key, game.name if key in allowed else f"{game.name} (not in your plan)") for key, game in FORMATS.items()
        ]
        others = usable_libraries(user).exclude(source=Library.Source.STARTER)
        self.other_libraries = [(library.slug, library.name) for library in others]
        self.fields["library"].widget.choices = [("", "The format’s starter library"), *self.other_libraries]

    @property
    def pattern_label(self) -> str | None:
        return patterns.describe(self["pattern"].value() or "")

    def filters(self) -> Filters:
        chosen = {name: value for name, value in self.cleaned_data.items() if name not in ("size", "clock")}
        # The page hides the controls that do not apply, but a browser still sends them.
        if chosen["kind"] in ("street", "fantasyland"):
            chosen |= {"theme": "", "pattern": "", "library": ""}
        if chosen["kind"] == "fantasyland":
            chosen["seat"] = ""
        if chosen["library"]:
            chosen["format"] = ""
        return Filters(**chosen)


class RoutineForm(forms.Form):
    hands = forms.IntegerField(min_value=FEWEST_DAILY_HANDS, max_value=MOST_HANDS, label="Hands a day")
    library = forms.ModelChoiceField(
        Library.objects.none(), to_field_name="slug", label="New hands from", empty_label=None
    )

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["library"].queryset = usable_libraries(user)  # type: ignore[attr-defined]
