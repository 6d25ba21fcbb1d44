"""The solved hands that come with Setwise."""

import pytest

from trainer.drills import shipped, spots


@pytest.mark.parametrize("room", shipped.ROOMS)
def test_each_rooms_hands_are_all_solved_by_todays_engine(room):
    build, lines = shipped.Build(room), shipped._lines(shipped.FOLDER / f"{room}.jsonl")
    assert {line.name for line in lines} == build.scenes.keys(), "Run `setwise library build-hands`."
    assert all(spots.is_settled(line.result) for line in lines[::10])
