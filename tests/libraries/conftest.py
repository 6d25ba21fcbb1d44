import pytest

from tests.libraries.helpers import make_library
from trainer.coaching.models import Classroom, Student


@pytest.fixture
def starter(db):
    return make_library()


@pytest.fixture
def private(high_roller):
    return make_library(owner=high_roller, hands=["As Ah Kd 7c 2s", "Ks Jh 9h 4h 2c"])


@pytest.fixture
def classmate_of(make_user):
    def join_a_class_with(user):
        classroom = Classroom.objects.create(coach=make_user("pro"), name="Tuesday night")
        classmate = make_user("high-roller")
        Student.objects.bulk_create(Student(classroom=classroom, user=each) for each in (user, classmate))
        return classmate

    return join_a_class_with
