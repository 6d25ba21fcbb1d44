"""How the hands of one placement end."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Final

from solver.game.board import ROW_NAMES
from solver.game.formats import FANTASY_CARDS
from solver.game.royalties import HIGH_KINDS, LOW_KINDS

_KEYS: Final = {
    **dict.fromkeys(ROW_NAMES, (*HIGH_KINDS, *LOW_KINDS)),
    "fantasy": tuple(map(str, FANTASY_CARDS)),
    "win_rates": ROW_NAMES,
}
_RATES: Final = ("scoop_rate", "scooped_rate")
FLAT_NAMES: Final = (*(f"{group}.{key}" for group, keys in _KEYS.items() for key in keys), *_RATES)


@dataclass(frozen=True)
class Outcomes:
    """Shares of all hands. A kind of hand, or a number of cards, that never came up is left out."""

    top: dict[str, float]  # by kind of hand, counting legal boards only
    middle: dict[str, float]
    bottom: dict[str, float]
    fantasy: dict[str, float]  # by the cards earned
    win_rates: dict[str, float]  # by row, against an average opponent; a legal board wins every row from a foul
    scoop_rate: float
    scooped_rate: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def flat(self) -> dict[str, float]:
        """By FLAT_NAMES."""
        shares = {f"{group}.{key}": share for group in _KEYS for key, share in getattr(self, group).items()}
        return shares | {name: getattr(self, name) for name in _RATES}

    @classmethod
    def from_flat(cls, flat: Mapping[str, Any]) -> "Outcomes":
        groups: dict[str, Any] = {
            group: {key: share for key in keys if (share := flat.get(f"{group}.{key}")) is not None}
            for group, keys in _KEYS.items()
        }
        return cls(**groups, **{name: flat[name] for name in _RATES})
