from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from solver.game.formats import FORMATS
from solver.game.rules import Rules, default_rules
from trainer.accounts.models import User
from trainer.hands import imports
from trainer.hands.games import Game, game_of
from trainer.hands.limits import LONGEST_NAME, LONGEST_NOTE
from trainer.hands.models import Session
from trainer.hands.results import POINTS, Results
from trainer.plans.access import access_for
from trainer.rooms.selectors import current_room, room_with_rules, rooms_of

EXAMPLE = (
    "Anna: Kd0 Kc2 3h4 / As0 Ad1 4c2 9d3 5s4 / 8h0 8d0 Jc0 Js1 2h3\n"
    "Me: Qs0 6d3 7c4 / 5h0 5d0 Tc2 3c3 2d4 / 9s0 Ts0 4s1 2s1 7s2 / 3d1 6h2 Jd3 4d4"
)
AS_THE_FILES_SAY = "As the files say"
TEXT_HELP = (
    "A line for each player, in the order of acting: top / middle / bottom / any discards. "
    "Call yourself Me. To be graded, put the street after each of your cards, from 0 for the opening."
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

    def request_fields(self, players: int) -> dict[str, Any]:
        chosen = self.cleaned_data["room"]
        return next((room.request_fields(players) for room in self.rooms if str(room.pk) == chosen), {"format": chosen})

    def tables(self, kept: Rules | None = None) -> dict[str, Any]:
        """For static/js/hand-entry.js: how each choice deals."""
        plain = {key: _table(default_rules(key)) for key in FORMATS}
        own = {str(room.pk): _table(room.rules, room.players) for room in self.rooms}
        return plain | own | ({"": _table(kept)} if kept else {})


def room_form_of(session: Session) -> RoomForm:
    """It starts on the room that the session is in."""
    is_imported = session.source == Session.Source.IMPORTED
    form = RoomForm(user=session.owner, keep=AS_THE_FILES_SAY * is_imported)
    if hand := session.all_hands.first():
        rules, own = hand.record.rules, hand.as_first_read.record.rules
        room = next((room for room in form.rooms if room.name == hand.room), None)
        is_as_read = is_imported and not room and (rules.format, rules.house()) == (own.format, own.house())
        room = room or (room_with_rules(session.owner, rules) if rules.house() else None)
        form.fields["room"].initial = "" if is_as_read else str(room.pk) if room else hand.format
    return form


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
    player = forms.CharField(required=False, max_length=LONGEST_NAME)
    replacing = forms.BooleanField(required=False)


class ManyFiles(forms.ClearableFileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return list(data or [])


class ImportForm(RoomForm):
    files = FilesField(  # type: ignore[assignment]  # a form's own `files` is set on the instance
        required=False, widget=ManyFiles, help_text="Hand text, .hh files, poker-arena transcripts, or a zip of them."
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


class ResultsForm(forms.Form):
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    room = forms.CharField(required=False, widget=forms.Select)
    unit = forms.CharField(label="Count in", required=False, widget=forms.Select)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if given.get("since") and given.get("until") and given["since"] > given["until"]:
            self.add_error("until", "This is before the first day.")
        return given

    def results(self, user: User) -> Results:
        """Over whatever is valid. The choices are then those that the player's hands offer."""
        self.is_valid()
        given = self.cleaned_data
        found = Results(user, given.get("since"), given.get("until"), given.get("room", ""), given.get("unit", ""))
        units = [(POINTS, "Points"), *((each["currency"], each["currency"]) for each in found.money)]
        widgets: dict[str, Any] = {name: self.fields[name].widget for name in ("room", "unit")}
        widgets["room"].choices = [("", "All rooms"), *((room, room) for room in found.rooms)]
        widgets["unit"].choices = [("", "Money, if it is all one"), *units]
        return found


class NoteForm(forms.Form):
    note = forms.CharField(
        label="Your note", required=False, widget=forms.Textarea({"rows": 3, "maxlength": LONGEST_NOTE})
    )
