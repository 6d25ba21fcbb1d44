"""What the coaching routes take. The services check the rest, for pages and the API alike."""

from typing import Any

from rest_framework import serializers as s

from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.reachable import MOST_LISTED_PLAYERS
from trainer.coaching.limits import HIGHEST_PASS_MARK, MOST_DEALT, MOST_NAME_CHARACTERS, MOST_POSITIONS, MOST_STUDENTS
from trainer.drills.serializers import LARGEST_ID, StrictSerializer
from trainer.libraries.serializers import OpeningFilterSerializer


def _id(help_text: str = "", *, required: bool = True) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=LARGEST_ID, required=required, help_text=help_text or None)


def _note(help_text: str = "Shown after the student answers.") -> s.CharField:
    return s.CharField(required=False, allow_blank=True, help_text=help_text)


def _library() -> s.CharField:
    return s.CharField(default=DEFAULT_FORMAT, max_length=80, help_text="A library's slug.")


class NameSerializer(StrictSerializer):
    name = s.CharField(max_length=MOST_NAME_CHARACTERS)


class ClassChangeSerializer(NameSerializer):
    room = s.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=LARGEST_ID, help_text="Yours, to share with the class."
    )


class EnrolmentChangeSerializer(StrictSerializer):
    name = s.CharField(required=False, allow_blank=True, max_length=MOST_NAME_CHARACTERS, help_text="For the coach.")
    shares_progress = s.BooleanField(required=False, help_text="Lets the coach see your whole progress report.")


class JoinSerializer(EnrolmentChangeSerializer):
    agree = s.BooleanField(help_text="True, once you have read what the coach will see.")

    def validate_agree(self, agree: bool) -> bool:
        if not agree:
            raise s.ValidationError("You cannot join without agreeing to what the coach will see.")
        return agree


class FromLibrarySerializer(StrictSerializer, OpeningFilterSerializer):
    sort = None  # type: ignore[assignment]
    library = _library()
    count = s.IntegerField(min_value=1, max_value=MOST_POSITIONS, default=10)


class FromOpeningSerializer(StrictSerializer):
    library = _library()
    hand = s.CharField()
    opponent = s.CharField(required=False, allow_blank=True, trim_whitespace=False, help_text="On the button.")
    note = _note()


class NumberedNoteSerializer(s.Serializer):
    number = s.IntegerField(min_value=1, max_value=MOST_POSITIONS)
    text = s.CharField(allow_blank=True)


def _numbered(help_text: str) -> s.ListField:
    return s.ListField(child=NumberedNoteSerializer(), default=list, max_length=MOST_POSITIONS, help_text=help_text)


def by_number(notes: list[dict[str, Any]]) -> dict[int, str]:
    return {note["number"]: note["text"] for note in notes}


class FromClassSerializer(StrictSerializer):
    opening_class = s.DictField(help_text="A class of openings, as `explore/` takes it.")
    count = s.IntegerField(min_value=1, max_value=MOST_POSITIONS, default=10)
    rules = _numbered("The rules from `explore/` that you approve, in your words. Students see no others.")


class FromDealSerializer(StrictSerializer):
    room = _id("Default: your newest class's room, or else your own.", required=False)
    players = s.IntegerField(
        required=False, min_value=2, max_value=MOST_LISTED_PLAYERS, help_text="Default: the room's."
    )
    street = s.IntegerField(required=False, help_text="0 is the opening. Default: any.")
    count = s.IntegerField(min_value=1, max_value=MOST_DEALT, default=10)


class FromSolvesSerializer(StrictSerializer):
    solves = s.ListField(child=_id(), min_length=1, max_length=MOST_POSITIONS)
    note = _note()


class FromTrainerSerializer(StrictSerializer):
    table = _id()
    hand = _id("Its number at the table.")
    streets = s.ListField(
        child=s.IntegerField(), required=False, max_length=MOST_POSITIONS, help_text="0 is the opening. Default: all."
    )
    note = _note()


class FromListSerializer(StrictSerializer):
    format = s.ChoiceField(list(FORMATS), default=DEFAULT_FORMAT)
    house = s.DictField(required=False, allow_null=True)
    hands = s.CharField(trim_whitespace=False, help_text="Text or CSV, one position to a line; a note after #.")
    room = _id("Its rules and stacks take the place of `format` and `house`.", required=False)


class EntryChangeSerializer(StrictSerializer):
    note = _note()
    number = s.IntegerField(required=False, min_value=1, max_value=MOST_POSITIONS, help_text="Moves it there.")
    is_example = s.BooleanField(required=False, help_text="Shown with its answer before the quiz.")


class NotesSerializer(StrictSerializer):
    notes = _numbered("New notes for positions of the quiz.")
    examples = _numbered("New notes for worked examples.")


class FollowUpsSerializer(StrictSerializer):
    due_on = s.DateField()
    assignment = _id("Follow up this one alone. Default: the last four weeks' work.", required=False)


class TermsSerializer(StrictSerializer):
    title = s.CharField(required=False, max_length=MOST_NAME_CHARACTERS, help_text="Default: the set's name.")
    message = _note("Shown before the student starts.")
    due_on = s.DateField(help_text="Due at the end of this day, in the coach's time zone.")
    pass_mark = s.FloatField(min_value=0, max_value=HIGHEST_PASS_MARK, help_text="Points lost per decision.")
    students = s.ListField(
        child=_id(), required=False, allow_null=True, max_length=MOST_STUDENTS, help_text="Null for the whole class."
    )


class NewAssignmentSerializer(TermsSerializer):
    study_set = _id()


class AssignedAnswerFilterSerializer(s.Serializer):
    student = _id(required=False)
    number = s.IntegerField(required=False, min_value=1, max_value=MOST_POSITIONS, help_text="A position's.")


class StartHomeworkSerializer(StrictSerializer):
    retry = s.BooleanField(default=False, help_text="Drill your missed positions instead. The result stands.")


class NewCommentSerializer(StrictSerializer):
    text = s.CharField()
