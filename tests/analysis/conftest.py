import json
import shutil

import pytest

from solver.game import rules
from solver.policy import engine, weights
from solver.search import contest
from tests.libraries.helpers import make_library
from trainer.solves import chunks


@pytest.fixture
def library(db):
    return make_library()


def forget_the_engine():
    for module in (rules, weights, engine, contest, chunks):
        for cached in vars(module).values():
            getattr(cached, "cache_clear", lambda: None)()


@pytest.fixture
def change_engine(tmp_path):
    """Calling it installs a second release: Pineapple plays with the jokers' weights, and Fantasyland is dearer."""

    def change():
        shutil.copytree(weights.WEIGHTS_FOLDER, tmp_path / "weights")
        shutil.copy(weights.shipped_path("jokers"), tmp_path / "weights" / "pineapple.npz")
        prices = json.loads(rules.FANTASY_VALUES_FILE.read_text())
        prices["pineapple"]["14"]["value"] = 11
        (tmp_path / "prices.json").write_text(json.dumps(prices))
        patch.setattr(weights, "WEIGHTS_FOLDER", tmp_path / "weights")
        patch.setattr(rules, "FANTASY_VALUES_FILE", tmp_path / "prices.json")
        forget_the_engine()

    with pytest.MonkeyPatch.context() as patch:
        yield change
    forget_the_engine()
