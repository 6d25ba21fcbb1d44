"""One sentence on why a set is worth less than the best, built from their figures."""

from typing import Final, NamedTuple

from solver import Candidate
from trainer.ui.numbers import amount, percent, points
from trainer.ui.parts import is_taiwanese

WORTH_SAYING: Final = 0.05  # points
FOUL_GAP: Final = 0.03  # a smaller gap in fouls does not explain the rows and royalties
FANTASY_GAP: Final = 0.01


class _Reason(NamedTuple):
    words: str
    gap: float
    where: str = ""

    def __str__(self) -> str:
        return f"{self.words} ({points(self.gap, _places(self.gap))}{self.where})"


def explain(yours: Candidate, best: Candidate, *, in_fantasy: bool = False, subject: str = "Your set") -> str:
    """`best` is the higher of any two sets. In Fantasyland the rate is that of staying."""
    if yours.is_twin_of(best):
        return f"{subject} is the best by estimate." if best.is_estimate else f"{subject} is the best."
    if yours.is_estimate or best.is_estimate:
        loss = yours.loss - best.loss
        if loss < WORTH_SAYING:
            return f"{subject} is about as good, by an estimate without rollouts."
        return f"{subject} is about {amount(loss, _places(loss))} points behind, by an estimate without rollouts."

    reasons = _taiwanese_reasons(yours, best) if is_taiwanese(best) else _open_face_reasons(yours, best, in_fantasy)
    stack = _gap(yours, best, "stack_adjustment")
    reasons.append(_Reason(f"gets {_more(stack)} from the stack limit", stack))
    reasons = sorted((reason for reason in reasons if abs(reason.gap) >= WORTH_SAYING), key=lambda r: -abs(r.gap))
    gains = " and ".join(str(reason) for reason in reasons if reason.gap > 0)
    costs = " and ".join(str(reason) for reason in reasons if reason.gap < 0)
    if not reasons:
        return f"{subject} is worth much the same in every part."
    sentence = f"{subject} {', but '.join(filter(None, (gains, costs)))}."
    # A tie is measured against the best set of all, so it says nothing of two others.
    if yours.tied and not best.loss and yours.method == "rollouts":
        sentence += " The rollouts cannot tell the two apart."
    return sentence


def _places(gap: float) -> int:
    return 1 if abs(gap) >= 1 else 2


def _gap(yours: Candidate, best: Candidate, key: str) -> float:
    return (getattr(yours, key) or 0) - (getattr(best, key) or 0)


def _more(gap: float) -> str:
    return "more" if gap > 0 else "less"


def _rates(yours: Candidate, best: Candidate, key: str) -> str:
    return f"{percent(getattr(yours, key))} of the time against {percent(getattr(best, key))}"


def _certain(yours: Candidate, best: Candidate, key: str) -> bool:
    return {getattr(yours, key), getattr(best, key)} == {0, 1}


def _open_face_reasons(yours: Candidate, best: Candidate, in_fantasy: bool) -> list[_Reason]:
    rows, royalties, fantasy, fouls, entries = (
        _gap(yours, best, key) for key in ("row_points", "royalty_net", "fantasy_net", "foul_rate", "fantasy_rate")
    )
    # A rate is given as the cause only where it points the same way as the points.
    if abs(entries) < FANTASY_GAP or entries * fantasy < 0:
        words = f"nets {_more(fantasy)} from Fantasyland"
    elif _certain(yours, best, "fantasy_rate") and entries < 0:
        words = "gives up the stay in Fantasyland" if in_fantasy else "misses Fantasyland"
    else:
        words = "stays in Fantasyland" if in_fantasy else "reaches Fantasyland"
        if not _certain(yours, best, "fantasy_rate"):
            words += f" {_rates(yours, best, 'fantasy_rate')}"
    reasons = [_Reason(words, fantasy)]
    if abs(fouls) >= FOUL_GAP and fouls * (rows + royalties) < 0:
        words = f"fouls {_rates(yours, best, 'foul_rate')}"
        if _certain(yours, best, "foul_rate"):
            words = "fouls" if fouls > 0 else "does not foul"
        return [*reasons, _Reason(words, rows + royalties, " in rows and royalties")]
    return [
        *reasons,
        _Reason(f"wins {_more(rows)} in the rows", rows),
        _Reason(f"nets {_more(royalties)} in royalties", royalties),
    ]


def _taiwanese_reasons(yours: Candidate, best: Candidate) -> list[_Reason]:
    places = {
        "top_points": "on top",
        "middle_points": "in the middle",
        "bottom_points": "on the bottom",
        "sweep_bonus": "from sweeps",
    }
    gaps = {place: _gap(yours, best, key) for key, place in places.items()}
    return [_Reason(f"wins {_more(gap)} {place}", gap) for place, gap in gaps.items()]
