"""A solve long enough to interrupt, and what must be true once it has ended."""

from functools import cache

import solver
from tests.servers import wait_until

QUICK_RECOVERY = {"SETWISE_LEASE_SECONDS": "6", "SETWISE_SWEEP_SECONDS": "0.3"}
TRIAL_SOLVES = 25
SHORT_SOLVE = {"hand": "Qs Qh 9d 5c 3h", "effort": "quick"}
LONG_SOLVE = {"hand": "As Kd 9h 8h 3c", "effort": "standard", "seed": 7}


@cache
def undisturbed():
    return solver.solve(LONG_SOLVE)


def wait_for_the_middle(stack, solve_id):
    """Return once one chunk of the solve has been counted and another is running."""
    states = f"SELECT DISTINCT state FROM solves_chunk WHERE solve_id = {solve_id} AND work IS NOT NULL"
    wait_until(lambda: {("done",), ("claimed",)} <= set(stack.query(states)), "the solve to be under way")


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
