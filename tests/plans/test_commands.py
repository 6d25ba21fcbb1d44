"""The operator's commands, run as real processes on the tests' database."""

import os
import subprocess
import sys

import pytest
from rest_framework.test import APIClient

from trainer.accounts.models import User
from trainer.plans import services
from trainer.plans.access import access_for

pytestmark = pytest.mark.django_db(transaction=True)


def setwise(*arguments, **environment):
    command = [sys.executable, "-m", "trainer.cli.main", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def test_user_add_ends_with_a_token_that_works(pages):
    lines = setwise("user", "add", "ann", "--plan", "high-roller").stdout.splitlines()
    me = APIClient().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Token {lines[-1]}").json()
    assert (me["username"], me["plan"], me["solves_left"]) == ("ann", "high-roller", 10_000)
    assert pages().get(lines[1].split()[-1].removeprefix("http://localhost:8000")).status_code == 302


def test_user_add_makes_a_new_data_folder_with_a_private_key(tmp_path):
    folder = tmp_path / "new folder" / "data"
    done = setwise("user", "add", "ann", "--data", folder, DATABASE_URL="")
    assert done.returncode == 0, done.stderr
    assert (folder / "setwise.sqlite3").exists()
    assert (folder / "secret_key").stat().st_mode & 0o077 == 0
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["user", "add", "TAKEN"], "already exists"),
        (["user", "add", "ann", "--plan", "gold"], "no plan 'gold'"),
        (["user", "add", "a b"], "username"),
        (["user", "add", "ann", "--data", __file__], "Cannot write to the data folder"),
        (["user", "add"], "Missing argument"),
        (["plan", "grant", "nobody", "pro"], "No account is named"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(make_user, arguments, cause):
    make_user(username="taken")
    done = setwise(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr
    assert User.objects.count() == 1


def test_plans_are_granted_ended_and_sold_as_codes(make_user):
    user = make_user(username="ann")
    assert "ann is on Pro until" in setwise("plan", "grant", "ann", "pro", "--yearly").stdout
    assert access_for(user).interval == "yearly"
    assert setwise("plan", "end", "ann").stdout == "ann is on Free, with 0 solves left.\n"
    _, code = setwise("plan", "codes", "high-roller", "--count", 2).stdout.split()
    assert services.redeem(user=user, code=code).plan_id == "high-roller"
