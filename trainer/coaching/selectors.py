"""Who may see what. Anything else is a 404, so that nobody learns that it exists."""

from typing import Any

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower
from django.shortcuts import get_object_or_404

from trainer.accounts.models import User
from trainer.coaching.models import AssignedEntry, Assignment, Classroom, Homework, SetEntry, Student, StudySet
from trainer.drills.models import Answer
from trainer.rooms.models import Room
from trainer.rooms.selectors import current_room


def coached_classes(user: User) -> QuerySet[Classroom]:
    return user.classes.annotate(size=Count("students")).order_by("-id")


def coached_class(user: User, pk: int) -> Classroom:
    return get_object_or_404(user.classes, pk=pk)


def enrolments(user: User) -> QuerySet[Student]:
    return user.enrolments.select_related("classroom__coach").order_by("-id")


def enrolment(user: User, class_pk: int) -> Student:
    return get_object_or_404(enrolments(user), classroom__in=Classroom.objects.filter(pk=class_pk))


def teaching_room(coach: User) -> Room:
    """The room of their newest class that has one, or else their own."""
    classroom = coach.classes.exclude(room=None).select_related("room").first()
    return classroom.room if classroom and classroom.room else current_room(coach)


def roster(classroom: Classroom) -> QuerySet[Student]:
    return classroom.students.select_related("user").order_by(Lower("name"), "id")


def coached_student(user: User, class_pk: int, pk: int) -> Student:
    return get_object_or_404(roster(coached_class(user, class_pk)), pk=pk)


def study_sets(user: User) -> QuerySet[Any]:
    """Each with its `size`."""
    return user.study_sets.annotate(size=Count("entries")).order_by("-id")


def study_set(user: User, pk: int) -> StudySet:
    return get_object_or_404(study_sets(user), pk=pk)


def entries_of(holder: StudySet | Assignment) -> QuerySet[Any]:
    return holder.entries.select_related("spot__opening", "spot__analysis").prefetch_related(
        "spot__analysis__refinements__analysis"
    )


def examples_of(holder: StudySet | Assignment) -> QuerySet[Any]:
    examples = holder.entries.filter(is_example=True) if isinstance(holder, StudySet) else holder.examples.all()
    return examples.select_related("spot__analysis")


def bare_entries(assignment: Assignment) -> QuerySet[AssignedEntry]:
    """Without the figures, which are most of their bulk."""
    return assignment.entries.select_related("spot")


def set_entry(user: User, set_pk: int, pk: int) -> SetEntry:
    return get_object_or_404(entries_of(study_set(user, set_pk)), pk=pk)


def coached_assignments(user: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(classroom__coach=user).select_related("classroom__coach")


def coached_assignment(user: User, pk: int) -> Assignment:
    return get_object_or_404(coached_assignments(user), pk=pk)


def homework_of(user: User) -> QuerySet[Homework]:
    mine = Homework.objects.filter(student__user=user)
    return mine.select_related("student", "assignment__classroom__coach").order_by("-assignment_id")


def own_homework(user: User, assignment_pk: int) -> Homework:
    return get_object_or_404(homework_of(user), assignment__in=Assignment.objects.filter(pk=assignment_pk))


def given(assignment: Assignment) -> QuerySet[Homework]:
    return assignment.homework.select_related("student__user").order_by(Lower("student__name"), "student_id")


def given_to(assignment: Assignment, student_pk: int) -> Homework:
    return get_object_or_404(given(assignment), student__in=Student.objects.filter(pk=student_pk))


def answers_to(assignment: Assignment) -> QuerySet[Answer]:
    """What its coach may see: the answers of those who are in the class and have the assignment."""
    return Answer.objects.filter(tag=assignment.tag, user__in=assignment.homework.values("student__user")).order_by()


def in_full(answers: QuerySet[Answer]) -> QuerySet[Answer]:
    return answers.select_related("question", "user").prefetch_related("comments").order_by("id")


def own_answer(user: User, pk: int) -> tuple[Homework, Answer]:
    answer = get_object_or_404(user.answers, pk=pk)
    return get_object_or_404(homework_of(user), assignment__tag=answer.tag), answer


def coached_answer(user: User, pk: int) -> tuple[Homework, Answer]:
    answer = get_object_or_404(Answer, pk=pk)
    coached = Q(assignment__classroom__coach=user, assignment__tag=answer.tag, student__user=answer.user_id or 0)
    return get_object_or_404(Homework.objects.select_related("student", "assignment__classroom"), coached), answer
