from functools import cached_property
from typing import Any

from django import forms
from django.db.models import QuerySet

from solver.game.rules import parse_rules
from solver.study.themes import THEME_CHOICES
from trainer.accounts.models import User
from trainer.coaching import selectors, sources
from trainer.coaching.checks import clean_note
from trainer.coaching.classes import SHARING_ADDS
from trainer.coaching.limits import HIGHEST_PASS_MARK, MOST_NAME_CHARACTERS, MOST_NOTE_CHARACTERS, MOST_POSITIONS
from trainer.coaching.models import Classroom, SetEntry, StudySet
from trainer.core.errors import Refusal
from trainer.core.forms import keep_upload
from trainer.drills.serializers import LARGEST_ID
from trainer.libraries.forms import BrowseForm, TableFilterForm
from trainer.libraries.handlist import read_hand_file, require_list_size
from trainer.libraries.selectors import CLOSENESS_CHOICES, usable_libraries
from trainer.plans.access import access_for
from trainer.rooms.models import Room
from trainer.rooms.selectors import current_room
from trainer.solves.forms import cards_field
from trainer.ui.forms import RulesForm

_ANY = [("", "Any")]


class NoteField(forms.CharField):
    def __init__(self, label: str, placeholder: str = "", required: bool = False, **kwargs: Any) -> None:
        attrs = {"rows": 2, "maxlength": MOST_NOTE_CHARACTERS, "placeholder": placeholder}
        super().__init__(label=label, widget=forms.Textarea(attrs), required=required, **kwargs)

    def clean(self, value: Any) -> str:
        try:
            return clean_note(super().clean(value))
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None


class IdsField(forms.Field):
    """Ticked boxes that the template draws itself."""

    widget = forms.MultipleHiddenInput
    default_error_messages = {"required": "Tick at least one.", "invalid": "That is not one of the choices."}

    def to_python(self, value: Any) -> list[int]:
        one = forms.IntegerField(min_value=1, max_value=LARGEST_ID, error_messages=self.error_messages)
        return [one.clean(each) for each in value or []]


class NameForm(forms.Form):
    name = forms.CharField(max_length=MOST_NAME_CHARACTERS)


class EnrolmentForm(forms.Form):
    name = forms.CharField(
        label="Your name, as your coach knows you",
        required=False,
        max_length=MOST_NAME_CHARACTERS,
        help_text="Optional. Other students never see it.",
    )
    shares_progress = forms.BooleanField(label="Also share my progress report", required=False, help_text=SHARING_ADDS)


class SetForm(NameForm):
    """A set's name and every note, so that moving or removing a position loses nothing that was typed."""

    def __init__(self, *args: Any, entries: QuerySet[SetEntry], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.entries = list(entries)
        for entry in self.entries:
            label = f"Note for position {entry.number}"
            self.fields[f"note_{entry.pk}"] = NoteField(label, "Your note, shown after they answer", initial=entry.note)

    def rows(self) -> list[tuple[SetEntry, forms.BoundField]]:
        return [(entry, self[f"note_{entry.pk}"]) for entry in self.entries]

    def notes(self) -> dict[int, str]:
        """A position that another tab has added since is not in the post, and keeps its note."""
        return {entry.pk: self.cleaned_data[note.name] for entry, note in self.rows() if note.name in self.data}


class TermsForm(forms.Form):
    title = forms.CharField(max_length=MOST_NAME_CHARACTERS)
    due_on = forms.DateField(label="Due", widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    pass_mark = forms.FloatField(
        min_value=0,
        max_value=HIGHEST_PASS_MARK,
        initial=0.5,
        help_text="The most points lost per decision, on first tries. A good set loses under 0.25.",
    )
    message = NoteField("Message", "Optional. Shown before they start.")
    audience = forms.ChoiceField(
        choices=[("class", "The whole class"), ("some", "Some students")], initial="class", widget=forms.RadioSelect
    )
    students = forms.TypedMultipleChoiceField(coerce=int, required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, *args: Any, classroom: Classroom, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["due_on"].help_text = f"At the end of that day, {classroom.coach.time_zone} time."
        roster = [(student.pk, student.full_name) for student in selectors.roster(classroom)]
        self.fields["students"].choices = roster  # type: ignore[attr-defined]

    def terms(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        return given | {"students": None} if given.pop("audience") == "class" else given


class AssignForm(TermsForm):
    study_set = forms.ModelChoiceField(StudySet.objects.none(), empty_label=None)

    def __init__(self, *args: Any, classroom: Classroom, **kwargs: Any) -> None:
        super().__init__(*args, classroom=classroom, **kwargs)
        choice: Any = self.fields["study_set"]
        choice.queryset = selectors.study_sets(classroom.coach).filter(size__gt=0)
        choice.label_from_instance = lambda study_set: f"{study_set.name} ({study_set.size})"
        self.fields["title"].required = False
        self.fields["title"].widget.attrs["placeholder"] = "The set’s name"


class CommentForm(forms.Form):
    text = NoteField("Add a comment", required=True, help_text="Only this student sees it.")


class ChooseSetForm(forms.Form):
    study_set = forms.ModelChoiceField(StudySet.objects.none(), required=False, empty_label="A new set")
    name = forms.CharField(label="Name of the new set", required=False, max_length=MOST_NAME_CHARACTERS)

    def __init__(self, *args: Any, coach: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["study_set"].initial = coach.study_sets.first()
        self.fields["study_set"].queryset = coach.study_sets.all()  # type: ignore[attr-defined]


class SourceForm(forms.Form):
    def __init__(self, *args: Any, coach: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.coach = coach

    @cached_property
    def room(self) -> Room:
        return current_room(self.coach)

    def add_to(self, study_set: StudySet) -> sources.Added:
        raise NotImplementedError


class LibraryChoiceForm(SourceForm):
    library = forms.ChoiceField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        libraries, rules = list(usable_libraries(self.coach).order_by("owner", "pk")), self.room.rules
        nearest = min(libraries, key=lambda each: (each.rules != rules, each.slug != rules.format.key), default=None)
        choices = [(each.slug, each.name) for each in libraries]
        self.fields["library"] = forms.ChoiceField(choices=choices, initial=nearest and nearest.slug)


class LibraryForm(LibraryChoiceForm, TableFilterForm):
    theme = forms.ChoiceField(required=False, choices=_ANY + THEME_CHOICES)
    closeness = forms.ChoiceField(label="Decision", required=False, choices=_ANY + CLOSENESS_CHOICES)
    count = forms.IntegerField(label="How many", initial=10, min_value=1, max_value=MOST_POSITIONS)
    missed = forms.BooleanField(label="Only hands that I have missed", required=False)
    pattern = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_pattern(self) -> str:
        return BrowseForm.clean_pattern(self)  # type: ignore[arg-type]

    def add_to(self, study_set: StudySet) -> sources.Added:
        return sources.add_from_library(study_set=study_set, **self.cleaned_data)


class OpeningForm(LibraryChoiceForm):
    hand = cards_field("Cards", "As Ah Kd 7c 2s")
    opponent = cards_field("The opponent’s board", "Ks / 7d 7h / Jc Tc", "board", "Only for a hand on the button.")
    note = NoteField("Note", "Optional. Shown after they answer.")

    def add_to(self, study_set: StudySet) -> sources.Added:
        return sources.add_opening(study_set=study_set, **self.cleaned_data)


class SolvesForm(SourceForm):
    ticked = IdsField()

    def add_to(self, study_set: StudySet) -> sources.Added:
        return sources.add_solves(study_set=study_set, solves=self.cleaned_data["ticked"])


class TrainerForm(SourceForm):
    ticked = IdsField()

    def add_to(self, study_set: StudySet) -> sources.Added:
        return sources.add_decisions(study_set=study_set, decisions=self.cleaned_data["ticked"])


class ListForm(SourceForm, RulesForm):
    stack = None  # type: ignore[assignment]
    hands = forms.CharField(
        label="Paste a list",
        required=False,
        strip=False,
        help_text="One opening to a line. On the button, add the other board after “vs”. A note goes after “#”.",
        widget=forms.Textarea(
            {
                "rows": 7,
                "spellcheck": "false",
                "placeholder": "As Ah Kd 7c 2s # Where do the aces go?\nQs Qh 9d 5c 3h vs Ks / 7d 7h / Jc Tc",
            }
        ),
    )
    file = forms.FileField(label="Or upload one", required=False, help_text="Text, or CSV with Hand and Note columns.")

    def __init__(self, *args: Any, coach: User, **kwargs: Any) -> None:
        super().__init__(*args, coach=coach, allowed_formats=access_for(coach).formats, **kwargs)
        self.initial = self.initial_rules(self.room.request_fields()) | dict(self.initial)

    def add_to(self, study_set: StudySet) -> sources.Added:
        hands, game = self.cleaned_data["hands"], self.rules()
        if upload := self.cleaned_data["file"]:
            require_list_size(upload.size)
            hands = keep_upload(self, "hands", read_hand_file(upload.read()))
        return sources.add_list(study_set=study_set, rules=parse_rules(game["format"], game["house"]), hands=hands)
