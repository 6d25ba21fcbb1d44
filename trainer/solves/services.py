"""Asking for solves, and calling them off."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

import solver
from trainer.accounts.models import User
from trainer.core.ratelimit import INSTANT_SOLVES
from trainer.plans import ledger
from trainer.solves import broker, conf, endings, registry, reuse
from trainer.solves.instant import require_plan, solve_instantly
from trainer.solves.models import Chunk, Lane, Queue, Solve

BATCH = 500


def submit(*, user: User, request: Mapping[str, Any]) -> Solve:
    """A player's solve. It is done at once, and free, if it is instant or they may already see it."""
    parsed = _parse(request)
    if earlier := reuse.same_solve(user, parsed):
        return earlier
    if parsed.effort == "instant":
        return _store_free(user, parsed, solve_instantly(user=user, request=request), Solve.Origin.INSTANT)
    if known := reuse.known_result(user, parsed):
        INSTANT_SOLVES.check(user)
        return _store_free(user, parsed, known.result, known.origin)
    require_plan(user, parsed)
    return _charge_and_queue(user, parsed)


def enqueue(
    *,
    request: Mapping[str, Any],
    purpose: str,
    owner: User | None = None,
    context: dict[str, Any] | None = None,
    queue: str = Queue.INTERACTIVE,
) -> Solve:
    """Queue a solve for another app, which spends and refunds for itself if it should."""
    return enqueue_many(jobs=[(request, context or {})], purpose=purpose, owner=owner, queue=queue)[0]


def enqueue_many(
    *,
    jobs: Iterable[tuple[Mapping[str, Any], dict[str, Any]]],
    purpose: str,
    owner: User | None = None,
    queue: str = Queue.BULK,
) -> list[Solve]:
    """Queue (request, context) pairs, all or none. They start in this order."""
    if purpose not in registry.finish_hooks:
        raise LookupError(f"No finish hook is registered for {purpose!r}.")
    solves = [
        _draft(_parse(request), owner=owner, purpose=purpose, context=context, queue=queue) for request, context in jobs
    ]
    if solves:
        _queue(solves)
    return solves


def cancel(*, solve: Solve) -> Solve:
    """Stop a solve, with a refund if it has not started. One that has ended is left as it is."""
    cancel_many(Solve.objects.filter(pk=solve.pk))
    return Solve.objects.filter(pk=solve.pk).first() or solve  # Its hook may have deleted it.


def cancel_many(solves: QuerySet[Solve], *, unstarted_only: bool = False) -> int:
    cancelled = 0
    # Newest first, so that workers run out of these rather than race ahead of the loop.
    for pk in list(solves.filter(finished_at=None).order_by("-pk").values_list("pk", flat=True)):
        with transaction.atomic():
            solve = endings.lock_unfinished(pk)
            if solve and not (unstarted_only and solve.started_at):
                endings.cancel(solve=solve)
                cancelled += 1
    return cancelled


def _parse(request: Mapping[str, Any]) -> solver.SolveRequest:
    parsed = solver.parse_request(request)
    seconds = solver.expected_seconds(parsed)
    if seconds > conf.MAX_SOLVE_SECONDS:
        advice = "fewer rollouts, or name the placements to judge in only" if parsed.rollouts else "a lower effort"
        raise solver.InputError(
            "too_much_work",
            f"That is about {seconds:,.0f} seconds of work, and one solve may take {conf.MAX_SOLVE_SECONDS:,.0f}. "
            f"Ask for {advice}.",
            "rollouts" if parsed.rollouts else "effort",
        )
    return parsed


def _draft(request: solver.SolveRequest, **fields: Any) -> Solve:
    format_key = request.position.rules.format.key
    return Solve(
        request=request.to_json(),
        format=format_key,
        effort=request.effort,
        position_key=request.position.key(),
        engine=solver.engine_name(format_key),
        **fields,
    )


def _store_free(user: User, request: solver.SolveRequest, result: dict[str, Any], origin: Solve.Origin) -> Solve:
    solve = _draft(request, owner=user, origin=origin, result=result, status=Solve.Status.DONE, progress=1.0)
    solve.started_at = solve.finished_at = timezone.now()
    solve.save()
    return solve


@transaction.atomic
def _charge_and_queue(user: User, request: solver.SolveRequest) -> Solve:
    # The second half of a double click waits on this lock, and then finds the first.
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if earlier := reuse.same_solve(user, request):
        return earlier
    solve = _draft(request, owner=user, charged=True)
    _queue([solve])
    ledger.spend(user=user, reference=solve.ledger_reference, description=f"Solve {solve}")
    return solve


@transaction.atomic
def _queue(solves: list[Solve]) -> None:
    """Save solves of one owner, purpose and queue, each with the step that plans its first round."""
    first = solves[0]
    name = f"{first.queue}:{first.owner_id}:{first.purpose}"
    lane, _ = Lane.objects.get_or_create(name=name, defaults={"queue": first.queue})
    Solve.objects.bulk_create(solves, BATCH)
    Chunk.objects.bulk_create((Chunk(solve=solve, lane=lane) for solve in solves), BATCH)
    broker.wake_after_commit(first.queue, len(solves))
