"""A short seeded run of each fuzz target, which needs no atheris and keeps the targets from going stale."""

import json
import random

import pytest

import solver
from tests.fuzz.targets import LIBRARY, REQUEST, TARGETS, read_library

ODD_VALUES = [None, True, -1, 1e308, 10**400, float("nan"), "", "\0", "\ud800", "a\nb", "²", [], [[]], {}, {"²": 1}]


def test_the_documents_that_get_mutated_are_sound():
    assert solver.parse_request(REQUEST).rollouts == 10
    assert read_library(json.dumps(LIBRARY).encode())[0].name == "Aces"


@pytest.mark.parametrize("name", TARGETS)
def test_spliced_seeds_are_read_or_refused(name):
    target, seeds = TARGETS[name]
    rng = random.Random(1)
    for seed in seeds:
        target(seed)
    for _ in range(300):
        seed, other = rng.choices(seeds, k=2)
        cut, start = rng.randrange(len(seed)), rng.randrange(len(other))
        target(seed[:cut] + other[start : start + rng.randrange(6)] + seed[cut + rng.randrange(3) :])


@pytest.mark.parametrize("name", ["request", "library-fields"])
def test_any_json_value_in_any_field_is_read_or_refused(name):
    target, seeds = TARGETS[name]
    for seed in seeds:
        for value in ODD_VALUES:
            target(seed[:1] + json.dumps(value).encode())
