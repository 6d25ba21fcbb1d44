"""Adding positions to a study set: from a library, a solve, a Trainer hand or a list. None spends a solve."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from solver.game.position import Position
from solver.game.rules import Rules
from solver.game.suits import SUIT_MAPS
from solver.request import parse_position
from trainer.accounts.models import User
from trainer.analysis.models import Analysis
from trainer.coaching.checks import clean_note, lock, require_coach
from trainer.coaching.limits import MOST_NOTE_CHARACTERS, MOST_POSITIONS
from trainer.coaching.models import SetEntry, StudySet
from trainer.core import ratelimit
from trainer.core.errors import Conflict, Refusal
from trainer.drills import spots
from trainer.hands.models import Decision, Hand
from trainer.libraries import handlist, lookup
from trainer.libraries import selectors as libraries
from trainer.libraries.models import Library, Opening
from trainer.plans.access import access_for
from trainer.solves.models import Solve
from trainer.tables.models import Table


@dataclass
class Found:
    """A position on its way into a set, with the library opening or the analysis that has its figures, if any."""

    position: Position
    note: str = ""
    opening: Opening | None = None
    analysis: Analysis | None = None


@dataclass
class Added:
    entries: list[SetEntry]
    repeats: int  # already in the set, or listed twice, in any suits
    skipped_lines: list[int] = field(default_factory=list)


def finished_solves(user: User) -> QuerySet[Solve]:
    return Solve.objects.of(user).filter(status=Solve.Status.DONE)


def finished_hands(user: User) -> QuerySet[Hand]:
    return user.hands.order_by("-id")


def add_from_library(*, study_set: StudySet, library: str, count: int, **filters: Any) -> Added:
    """Draws at random among the openings that fit the library page's filters and are not in the set yet."""
    coach = _admit(study_set)
    source = libraries.get_library(coach, library)
    fitting = libraries.filter_openings(source.openings.all(), user=coach, **filters)
    drawn = libraries.random_openings(fitting.exclude(key__in=_keys_in(study_set)), count)
    if not drawn:
        raise Refusal("no_hands", "No opening that is not in the set already fits these filters. Loosen one.")
    return _add(study_set, [Found(opening.position, opening=opening) for opening in drawn])


def add_opening(*, study_set: StudySet, library: str, hand: str, opponent: str = "", note: str = "") -> Added:
    """Any opening under a library's rules, in the suits typed."""
    source = libraries.get_library(_admit(study_set), library)
    position = lookup.parse_opening(source, hand, [opponent])
    return _add(study_set, [_look_up(position, [source], note)])


def add_list(*, study_set: StudySet, rules: Rules, hands: str) -> Added:
    """A list is added whole or not at all."""
    coach = _admit(study_set)
    handlist.require_list_size(len(hands.encode()))
    listed = handlist.read_hand_list(hands, rules, most=MOST_POSITIONS)
    for deal, note in zip(listed.deals, listed.notes, strict=True):
        if len(note) > MOST_NOTE_CHARACTERS:
            raise Refusal("too_long", f"The note on {deal.hand} is over {MOST_NOTE_CHARACTERS:,} characters.", "hands")
    usable = libraries.usable_libraries(coach).filter(format=rules.format.key)
    trusted = list(usable.exclude(source=Library.Source.IMPORTED))
    game = {"format": rules.format.key, "house": rules.house()}
    found = [
        _look_up(parse_position(game | {"hand": deal.hand, "opponents": deal.opponents}), trusted, note)
        for deal, note in zip(listed.deals, listed.notes, strict=True)
    ]
    added = _add(study_set, found)
    return Added(added.entries, added.repeats + listed.repeats, listed.skipped)


def add_solves(*, study_set: StudySet, solves: Sequence[int], note: str = "") -> Added:
    own = finished_solves(_admit(study_set))
    chosen = [get_object_or_404(own, pk=pk) for pk in solves]
    return _add(study_set, [Found(solve.asked.position, note, analysis=solve.analysis) for solve in chosen])


def add_trainer_hand(
    *, study_set: StudySet, table: int, hand: int, streets: Sequence[int] = (), note: str = ""
) -> Added:
    """The coach's decisions on these streets of a finished hand, or on all of them."""
    played = trainer_hand(study_set.owner, table, hand)
    decisions = {decision.street: decision for decision in played.decisions.all()}
    if missing := [street for street in streets if street not in decisions]:
        raise Refusal("no_such_street", f"You made no decision on street {missing[0]} of this hand.", "streets")
    return add_decisions(study_set=study_set, decisions=[decisions[at].pk for at in streets or decisions], note=note)


def add_decisions(*, study_set: StudySet, decisions: Sequence[int], note: str = "") -> Added:
    own = Decision.objects.filter(hand__in=finished_hands(_admit(study_set)))
    chosen = [get_object_or_404(own, pk=pk) for pk in decisions]
    if any(each.choice.stand_ins for each in chosen):
        raise Refusal("unknown_discard", "A decision whose discard is unknown cannot be drilled.", "ticked")
    return _add(study_set, [Found(each.question, note, analysis=each.analysis) for each in chosen])


def trainer_hand(user: User, table: int, number: int) -> Hand:
    return get_object_or_404(finished_hands(user), session__table__in=Table.objects.filter(pk=table), number=number)


def _admit(study_set: StudySet) -> User:
    require_coach(study_set.owner)
    ratelimit.STUDY_ADDITIONS.check(study_set.owner)
    return study_set.owner


def _look_up(position: Position, sources: Sequence[Library], note: str) -> Found:
    return Found(position, note, libraries.find_opening(sources, position))


def _keys_in(study_set: StudySet) -> list[str]:
    return list(study_set.entries.values_list("spot__key", flat=True))


def _new_to(study_set: StudySet, found: Sequence[Found]) -> list[Found]:
    held = _keys_in(study_set)
    new: dict[str, Found] = {}
    for each in found:
        if (key := each.position.key()) not in held:
            new.setdefault(key, each)
    if len(held) + len(new) > MOST_POSITIONS:
        message = f"A set holds up to {MOST_POSITIONS} positions. This one has {len(held)}, and {len(new)} are new."
        raise Conflict("set_full", message)
    return list(new.values())


def _add(study_set: StudySet, found: Sequence[Found]) -> Added:
    coach, new = study_set.owner, _new_to(study_set, found)
    for each in new:
        each.note = clean_note(each.note)
        if each.opening is None and each.analysis is None:
            position = each.position
            access_for(coach).require_solve(position.rules.plan_format, fantasyland=bool(position.in_fantasy))
    # The solver runs before the transaction, so that it holds no lock.
    shelved = iter(spots.from_openings([each.opening for each in new if each.opening]))
    chosen = iter(spots.from_player([(each.position, each.analysis) for each in new if not each.opening], user=coach))
    made = {each.position: next(shelved if each.opening else chosen) for each in new}
    with transaction.atomic():
        lock(study_set)
        new = _new_to(study_set, new)
        entries = SetEntry.objects.bulk_create(
            SetEntry(
                study_set=study_set,
                number=number,
                spot=made[each.position],
                suit_map=SUIT_MAPS.index(made[each.position].position.suits_onto(each.position)),
                note=each.note,
            )
            for number, each in enumerate(new, start=study_set.entries.count() + 1)
        )
    return Added(entries, len(found) - len(entries))
