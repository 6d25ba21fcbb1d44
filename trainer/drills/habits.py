"""Naming what went wrong in a miss, and on what kind of hand, so that misses add up to leaks."""

from collections.abc import Mapping
from typing import Any

from solver.game.formats import FORMATS
from solver.study.themes import THEMES
from trainer.drills.models import Spot

# A smaller difference in foul or Fantasyland rate is not what sets two plays apart.
RATE_GAP = 0.05
_PARTS = {"row_loss": "row_points", "royalty_loss": "royalty_net", "fantasy_loss": "fantasy_net"}

HABITS = {
    "chases-fantasy": "Chasing Fantasyland too often",
    "passes-fantasy": "Passing up Fantasyland",
    "fouls": "Risking too many fouls",
    "too-safe": "Playing too safe",
    "royalties": "Leaving royalties behind",
    "rows": "Giving up row points",
}

# An opening's topic is the first of these themes that it has: the one that most shapes the decision.
_THEME_TOPICS = {
    "jokers": "with a joker",
    "made": "with a made five-card hand",
    "trips": "with trips",
    "two-pair": "with two pair",
    "queens-plus": "with queens or better",
    "four-flush": "with four to a flush",
    "four-straight": "with four to a straight",
    "low-draw": "with a low draw",
    "lone-queen": "with a lone queen",
    "lone-king": "with a lone king",
    "lone-ace": "with a lone ace",
    "pair": "with one pair",
    "three-flush": "with three to a flush",
    "three-straight": "with three to a straight",
    "no-pair": "with no pair",
}
TOPICS = _THEME_TOPICS | {
    "opening": "on the opening",
    "early": "on the early streets",
    "late": "on the late streets",
    "last": "on the last street",
    "fantasyland": "in Fantasyland",
    "taiwanese": "in Taiwanese",
}


def stage_of(spot: Spot) -> str:
    if spot.kind != "street":
        return spot.kind
    last = len(FORMATS[spot.format].street_counts) - 2
    if spot.street == last:
        return "last"
    return "early" if spot.street <= last // 2 else "late"


def topic_of(spot: Spot) -> str:
    if spot.kind != "opening":
        return stage_of(spot)
    return next((key for key in _THEME_TOPICS if spot.themes & THEMES[key].bit), "opening")


def part_losses(yours: Mapping[str, Any], best: Mapping[str, Any]) -> dict[str, float | None]:
    """What the set gives up in each part of EV; None where either was only estimated."""
    return {
        name: None if yours[part] is None or best[part] is None else best[part] - yours[part]
        for name, part in _PARTS.items()
    }


def habit_of(yours: Mapping[str, Any], best: Mapping[str, Any]) -> str:
    """The fault behind a miss, or "" when estimates cannot tell."""
    if yours["foul_rate"] is None or best["foul_rate"] is None:
        return ""
    more_fantasy = yours["fantasy_rate"] - best["fantasy_rate"]
    more_fouls = yours["foul_rate"] - best["foul_rate"]
    rows, royalties, fantasy = (best[part] - yours[part] for part in _PARTS.values())
    if more_fantasy >= RATE_GAP:
        return "chases-fantasy"
    if more_fouls >= RATE_GAP and rows + royalties >= fantasy:
        return "fouls"
    if more_fantasy <= -RATE_GAP or fantasy > max(rows, royalties, 0):
        return "passes-fantasy"
    if more_fouls <= -RATE_GAP:
        return "too-safe"
    return "royalties" if royalties > rows else "rows"


def leak_title(habit: str, topic: str) -> str:
    if (habit, topic) == ("passes-fantasy", "fantasyland"):
        return "Passing up a stay in Fantasyland"
    if (habit, topic) == ("chases-fantasy", "fantasyland"):
        return "Paying too much to stay in Fantasyland"
    return f"{HABITS[habit]} {TOPICS.get(topic, '')}".strip()
