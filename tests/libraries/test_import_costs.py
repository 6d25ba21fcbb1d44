"""A large or hostile file, or a large order, must not hold up other players."""

import gzip
import json

import pytest
from django.db import connection

import solver
from tests.libraries.helpers import heading_for, solved_hands
from trainer.analysis.models import Analysis
from trainer.libraries import files, orders, outline, services

HEAD = '{"kind": "setwise-library", "version": 1, "openings": ['


def written():
    return "".join(files.write_library(heading_for(), solved_hands(hands=["As Ah Kd 7c 2s", "Ks Jh 9h 4h 2c"])))


@pytest.mark.parametrize(
    ("start", "says"),
    [
        ("[", "no list of openings"),
        (HEAD, "the most is 5,000"),
        (HEAD + "[", "far too long"),
        (HEAD + '],"x":[', "besides"),
    ],
)
def test_a_flood_of_empty_objects_is_refused_unparsed(start, says, monkeypatch):
    monkeypatch.setattr(outline, "MOST_PART_CHARACTERS", 50_000)
    with pytest.raises(solver.InputError, match=says):
        files.read_library(gzip.compress(start.encode() + b"{}," * 100_000), most_openings=5_000)


@pytest.mark.parametrize(("old", "new"), [("\n]}", ",\n]}"), ("\n]}", "\n]} x"), ("},\n{", "}\n{"), ('"seed"', "seed")])
def test_broken_json_is_placed_on_the_line_where_it_breaks(old, new):
    text = written().replace(old, new, 1)
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(text)
    with pytest.raises(solver.InputError, match=f"line ({whole.value.lineno}|{whole.value.lineno - 1}),"):
        files.read_library(text.encode())


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('"hand","opponent","seat","themes","rank","set","ev"\r\n', "a library's CSV"),
        ('{"stakes": 1, "handData": {}}', "under Hands"),
        ("As Ah Kd 7c 2s\n", "under Generate"),
    ],
)
def test_another_kind_of_file_is_sent_where_it_belongs(text, place):
    with pytest.raises(solver.InputError, match=place):
        files.read_library(text.encode())


def test_a_fault_in_the_last_opening_stores_nothing(high_roller):
    with pytest.raises(solver.InputError, match="Opening 3"):
        services.import_file(user=high_roller, content=written().replace("\n]}", ",{}]}").encode())
    assert not Analysis.objects.exists()


def watch(monkeypatch, module, name):
    """Whether a transaction was open, for each call."""
    seen, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *a, **k: seen.append(connection.in_atomic_block) or function(*a, **k))
    return seen


def test_reading_and_dealing_hold_no_transaction(transactional_db, api, high_roller, monkeypatch):
    reading, dealing = watch(monkeypatch, services, "opening_fields"), watch(monkeypatch, orders, "deal_exactly")
    assert services.import_file(user=high_roller, content=written().encode()).size == 2
    order, key = {"format": "pineapple", "size": 2, "effort": "quick"}, {"Idempotency-Key": "once"}
    replies = [api(high_roller).post("/api/v1/libraries/", order, headers=key) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [202, 202]
    assert replies[0].json() == replies[1].json()
    assert (reading, dealing) == ([False, False], [False])
