import pytest

from solver.game.pricing import usual_earnings
from solver.game.rules import default_rules
from solver.policy.engine import build_engine, engine_for
from solver.policy.weights import shipped_weights
from solver.training.fantasy_values import measure_fantasy_values
from solver.training.games import play_match, self_play_rates
from solver.training.styles import _ENTRY_SCALES, _fantasy_styles, _normal_styles
from solver.training.taiwanese import train_taiwanese
from solver.training.train import Plan, SelfPlay

PINEAPPLE = default_rules("pineapple")


def test_the_shipped_policy_earns_royalties_and_reaches_fantasyland():
    rates = self_play_rates(engine_for(PINEAPPLE.with_fantasy_values({14: 9.5})), 5000, seed=1)
    assert rates["royalties"] >= 4.4
    assert rates["fantasy_rate"] >= 0.21


def test_a_match_between_equals_is_level():
    assert play_match(engine_for(PINEAPPLE), engine_for(PINEAPPLE), 200, seed=1) == (0, 0)


def test_the_shipped_fantasyland_value_is_what_play_measures():
    measured = measure_fantasy_values(engine_for(PINEAPPLE), PINEAPPLE, 6000, seed=1)
    assert measured.values[14] == pytest.approx(PINEAPPLE.fantasy_value(14), abs=2 * measured.ci95[14])


def test_a_short_run_learns_from_nothing_and_resumes(tmp_path):
    plan, checkpoint, said = Plan("pineapple", hands=1000, luck_hands=0, rate=1e-2), tmp_path / "run.checkpoint", []
    trainer = SelfPlay(plan, None, said.append)
    untrained = build_engine(PINEAPPLE, trainer.learner.weights())
    trained = trainer.train(checkpoint)
    won, ci95 = play_match(build_engine(PINEAPPLE, trained.arrays), untrained, 1000, seed=1)
    assert won > ci95
    assert SelfPlay(plan, None, said.append).train(checkpoint).checksum == trained.checksum
    assert "Resuming after 1,000 hands." in said


def test_taiwanese_training_repeats_and_learns_that_aces_beat_deuces_on_top():
    one, again = (train_taiwanese(20_000, 1, print) for _ in range(2))
    assert one.checksum == again.checksum
    assert one.arrays["weights"][12] > one.arrays["weights"][0] + 0.3


@pytest.mark.parametrize(("key", "players", "stacks"), [("classic", 4, (5, 30, 8, 12)), ("ultimate", 3, None)])
def test_a_full_table_of_equals_is_level(key, players, stacks):
    engine = engine_for(default_rules(key))
    assert play_match(engine, engine, 100, 1, players, stacks=stacks) == pytest.approx((0, 0), abs=1e-9)


def test_play_that_heeds_a_stack_beats_play_that_does_not():
    heedless = build_engine(PINEAPPLE, shipped_weights("pineapple").arrays)
    heedless["depths"] = heedless["depths"][-1]
    won, ci95 = play_match(engine_for(PINEAPPLE), heedless, 3000, seed=1, stack=5)
    assert won > ci95


def test_the_shipped_styles_are_what_play_measures():
    """If not, `setwise calibrate prices`."""
    staying = _fantasy_styles(PINEAPPLE, 14, 600, seed=1)[-1]
    assert staying.royalties(PINEAPPLE) == pytest.approx(usual_earnings(PINEAPPLE, 14)[0], abs=1.2)
    usual = _normal_styles(PINEAPPLE, PINEAPPLE, 600, seed=1)[_ENTRY_SCALES.index(1)]
    entering = usual.entry_rates(PINEAPPLE.format)[14] * PINEAPPLE.fantasy_value(14)
    assert (usual.royalties(PINEAPPLE), entering) == pytest.approx(usual_earnings(PINEAPPLE, 0), rel=0.25)
