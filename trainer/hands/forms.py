from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from solver.game.formats import FORMATS
from solver.game.rules import Rules, default_rules
from trainer.accounts.models import User
from trainer.hands import imports
from trainer.hands.games import Game, game_of
from trainer.hands.limits import LONGEST_NAME
from trainer.plans.access import access_for
from trainer.rooms.selectors import current_room, rooms_of

EXAMPLE = (
    "Anna: Kd0 Kc2 3h4 / As0 Ad1 4c2 9d3 5s4 / 8h0 8d0 Jc0 Js1 2h3\n"
    "Me: Qs0 6d3 7c4 / 5h0 5d0 Tc2 3c3 2d4 / 9s0 Ts0 4s1 2s1 7s2 / 3d1 6h2 Jd3 4d4"
)
TEXT_HELP = (
    "A line for each player, in the order of acting: top / middle / bottom / any discards. "
    "Put the street after each card, from 0 for the opening, and call yourself Me."
)


def _text_field(label: str, required: bool) -> forms.CharField:
    attrs = {"rows": 6, "placeholder": EXAMPLE, "spellcheck": "false", "autocapitalize": "off", "class": "hand-text"}
    errors = {"required": "Tap the hand in, or type it here."}
    return forms.CharField(
        label=label, required=required, help_text=TEXT_HELP, widget=forms.Textarea(attrs), error_messages=errors
    )


class RoomForm(forms.Form):
    """`room` is the id of one of the player's rooms, or a format's key. `keep` words the choice of neither."""

    room = forms.ChoiceField(required=False, error_messages={"invalid_choice": "Choose one of these rooms."})

    def __init__(self, *args: Any, user: User, keep: str = "", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user, self.rooms, allowed = user, list(rooms_of(user)), access_for(user).formats
        formats = [(key, game.name + " (not in your plan)" * (key not in allowed)) for key, game in FORMATS.items()]
        own = [("Your rooms", [(str(room.pk), room.name) for room in self.rooms])] if self.rooms else []
        field: Any = self.fields["room"]
        field.choices = [*([("", keep)] if keep else []), *own, ("Standard rules", formats)]
        if not keep:
            usual = current_room(user)
            field.initial = str(usual.pk or usual.format)

    def game(self) -> Game:
        chosen = self.cleaned_data["room"]
        return game_of(self.user, room=int(chosen)) if chosen.isdecimal() else game_of(self.user, format=chosen)

    def tables(self, kept: Rules | None = None) -> dict[str, Any]:
        """For static/js/hand-entry.js: how each choice deals."""
        plain = {key: _table(default_rules(key)) for key in FORMATS}
        own = {str(room.pk): _table(room.rules, room.players) for room in self.rooms}
        return plain | own | ({"": _table(kept)} if kept else {})


def _table(rules: Rules, players: int | None = None) -> dict[str, Any]:
    game = rules.format
    return {
        "format": game.key,
        "house": rules.house(),
        "jokers": game.jokers,
        "players": players,
        "mostPlayers": game.max_players,
        "fantasy": game.fantasy_counts,
        "counts": game.street_counts[1:],
        "discards": game.draw_cards > game.place_cards,
    }


class HandForm(RoomForm):
    text = _text_field("The hand as text", required=True)


class ManyFiles(forms.ClearableFileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return list(data or [])


class ImportForm(RoomForm):
    files = FilesField(  # type: ignore[assignment]  # a form's own `files` is set on the instance
        required=False, widget=ManyFiles, help_text=".hh files, poker-arena transcripts, or text that Setwise exported."
    )
    text = _text_field("Or paste hands", required=False)
    player = forms.CharField(
        label="Your name in the files",
        required=False,
        max_length=LONGEST_NAME,
        help_text="Only where a file does not mark you, or marks someone else.",
    )

    def sources(self) -> list[imports.File]:
        uploads, pasted = self.cleaned_data["files"], self.cleaned_data["text"]
        return imports.read_uploads(uploads) + ([imports.File(imports.PASTED, pasted)] if pasted else [])


class RenameForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME)
