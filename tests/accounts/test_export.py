import json
import re

from tests.core.world import HAND, MARKUP, build_world
from trainer.accounts import export, holdings
from trainer.accounts.deletion import delete_account
from trainer.accounts.models import ApiToken, User
from trainer.chores import CHORES
from trainer.coaching.models import Classroom, Student
from trainer.drills.models import Question

# A field with such a name is a secret or holds hidden cards, unless it is listed below.
SUSPECT = re.compile(r"password|secret|token|digest|invitation|deck|placed|^deal$")
HARMLESS = {"libraries.library.digest", "hands.session.digest"}  # of files, to tell a repeat


def test_every_table_that_holds_an_accounts_rows_is_exported_or_withheld():
    forgotten = holdings.held_models() - {table.model for table in export.listed_tables()}
    assert not forgotten, "List these in their app's personal_data.py, as docs/contributing.md shows."


def test_nothing_that_looks_secret_is_exported():
    tables = [table for table in export.listed_tables() if isinstance(table, export.Exported)]
    assert len({table.title for table in tables}) == len(tables)
    for table in tables:
        fields = {field.name for field in table.model._meta.concrete_fields}
        assert set(table.without) <= fields, f"{table.title} leaves out a field that it does not have"
        assert {f"{table.title}.{name}" for name in fields - set(table.without) if SUSPECT.search(name)} <= HARMLESS


def test_a_player_gets_all_that_is_theirs_and_deleting_removes_it(api, pages, make_user):
    world = build_world(api, make_user)
    owner = world.owner
    Student.objects.exclude(user=owner).update(name="A student's own name")
    Question.objects.filter(grade="").update(note="The answer to come")
    text = b"".join(pages(owner).get("/account/export/")).decode()
    assert text == b"".join(api(owner).get("/api/v1/me/export/")).decode()
    assert [pages().get("/account/export/").status_code, api().get("/api/v1/me/export/").status_code] == [302, 401]

    held = json.loads(text)
    assert [row["username"] for row in held["accounts.user"]] == [owner.username]
    assert [row["result"]["candidates"][0]["ev"] is not None for row in held["solves.solve"]] == [True]
    assert [row["name"] for row in held["libraries.library"]] == [MARKUP]
    assert all(row["candidates"] for row in held["libraries.opening"])
    assert len(held["drills.answer"]) == owner.answers.count() == 2
    assert [row["text"] for row in held["coaching.comment_written"] + held["coaching.comment_received"]] == [MARKUP] * 2
    assert sorted(held["coaching.setentry"][0]["position"]["hand"].split()) == sorted(HAND.split())
    assert held["tables.hand"] and held["hands.decision"] and held["plans.ledgerentry"] and held["plans.receipt"]
    for hidden in (
        *ApiToken.objects.values_list("digest", flat=True),
        *Classroom.objects.values_list("invitation", flat=True),
        *User.objects.exclude(pk=owner.pk).values_list("username", flat=True),
        owner.password,
        "A student's own name",
        "The answer to come",
    ):
        assert hidden not in text

    delete_account(user=owner, confirmation=owner.username)
    CHORES["remove-closed-accounts"].run()
    assert (holdings.count_rows(owner.pk), User.objects.filter(pk=owner.pk).exists()) == ({}, False)
