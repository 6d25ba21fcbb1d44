"""A solve long enough to interrupt, and what must be true once it has ended."""

from functools import cache

import solver
from tests.servers import wait_until
from tests.solves.helpers import TINY

QUICK_RECOVERY = {"SETWISE_LEASE_SECONDS": "6", "SETWISE_SWEEP_SECONDS": "0.3"}
TRIAL_SOLVES = 25
SHORT_SOLVE = {"hand": "Qs Qh 9d 5c 3h", "effort": "quick", "seed": 7}
# Four chunks or so, whatever the weights; a race might end after its first.
LONG_SOLVE = TINY | {"rollouts": 6000}


@cache
def undisturbed():
    return solver.solve(LONG_SOLVE)


def wait_for_the_middle(stack, solve_id):
    """Return once one chunk of the solve has been counted and another is running."""
    running = (
        "SELECT 1 FROM solves_chunk c JOIN solves_solve s ON s.id = c.solve_id "
        f"WHERE s.id = {solve_id} AND s.progress > 0 AND c.state = 'claimed' AND c.work IS NOT NULL"
    )
    wait_until(lambda: stack.query(running), "the solve to be under way")


def ledger_of(stack, solve_id):
    return sorted(stack.query(f"SELECT kind, amount FROM plans_ledgerentry WHERE reference = 'solve:{solve_id}'"))


def assert_counted_once(stack, player, solve_id):
    """A chunk that was lost or counted twice would change the figures."""
    solve = player.finished(solve_id)
    assert solve["status"] == "done", solve
    assert solve["result"]["rollouts"] == undisturbed()["rollouts"]
    assert solve["result"]["candidates"] == undisturbed()["candidates"]
    assert ledger_of(stack, solve_id) == [("spend", 1)]
    assert player.solves_left() == TRIAL_SOLVES - 1
