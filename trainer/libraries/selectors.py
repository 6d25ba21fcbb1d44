"""Which libraries and openings a player sees."""

import random
from collections.abc import Callable, Iterable
from typing import Any, Final

from django.contrib.auth.models import AnonymousUser
from django.db.models import Count, F, Q, QuerySet
from django.db.models.lookups import GreaterThan
from django.shortcuts import get_object_or_404

from solver.game.formats import DEFAULT_FORMAT, FORMATS
from solver.game.position import Position
from solver.playbook.themes import THEMES
from trainer.accounts.models import User
from trainer.core import chance
from trainer.core.errors import SignInRequired
from trainer.libraries.deals import tables_in_words
from trainer.libraries.models import Library, Opening
from trainer.plans.access import Access, access_for

Viewer = User | AnonymousUser

# The same lines as the grades draw: under the first the runner-up is still good, from the second it is a mistake.
CLOSE_GAP: Final = 0.25
CLEAR_GAP: Final = 0.75
_CLOSENESS: Final = {
    "close": ("Close", 0, CLOSE_GAP),
    "medium": ("In between", CLOSE_GAP, CLEAR_GAP),
    "clear": ("Clear", CLEAR_GAP, 1e9),
}
CLOSENESS_CHOICES: Final = [(key, label) for key, (label, *_) in _CLOSENESS.items()]

DEFAULT_SORT: Final = "listed"
# Each is the order of one of Opening's indexes, forwards or backwards.
_SORTS: Final = {
    DEFAULT_SORT: ("As listed", ("number",)),
    "closest": ("Closest first", ("gap", "number")),
    "clearest": ("Clearest first", ("-gap", "-number")),
    "strongest": ("Highest EV", ("-ev", "-number")),
    "weakest": ("Lowest EV", ("ev", "number")),
}
SORT_CHOICES: Final = [(key, label) for key, (label, _) in _SORTS.items()]
_DRAWS_A_HAND: Final = 8
_MOST_DRAWS: Final = 900

_missed_sources: list[Callable[[User], Iterable[Any]]] = []


def register_missed(source: Callable[[User], Iterable[Any]]) -> None:
    """Lets practice say what a player has missed: `source(user)` gives position keys, as a list or a subquery."""
    if source not in _missed_sources:
        _missed_sources.append(source)


def visible_libraries(user: Viewer) -> QuerySet[Library]:
    """The player's own and all that are shared, whatever the plan. A visitor sees the starter libraries."""
    if not user.is_authenticated:
        return Library.objects.filter(source=Library.Source.STARTER)
    return Library.objects.filter(Q(owner=user) | Q(shared=True))


def usable_libraries(user: Viewer) -> QuerySet[Library]:
    """Those that the player may open and drill. Their own stay open after a plan ends."""
    access = access_for(user)
    shipped = [key for key in FORMATS if access.allows_library(key, starter=True)]
    others = [key for key in FORMATS if access.allows_library(key, starter=False)]
    allowed = Q(source=Library.Source.STARTER, format__in=shipped) | Q(format__in=others)
    if "jokers" not in others:
        allowed &= ~Q(house__has_key="jokers")
    return visible_libraries(user).filter(allowed | Q(owner=user) if user.is_authenticated else allowed)


def owns(user: Viewer | None, library: Library) -> bool:
    return user is not None and user.is_authenticated and library.owner_id == user.pk


def may_open(access: Access, library: Library) -> bool:
    return owns(access.user, library) or access.allows_library(library.rules.plan_format, starter=library.is_starter)


def get_library(user: Viewer, slug: str) -> Library:
    if not user.is_authenticated and Library.objects.filter(slug=slug, shared=True, owner__isnull=False).exists():
        raise SignInRequired("not_authenticated", "Sign in to open this shared library.")
    library = get_object_or_404(visible_libraries(user), slug=slug)
    if not owns(user, library):
        access_for(user).require_library(library.rules.plan_format, starter=library.is_starter)
    return library


def get_own_library(user: User, slug: str) -> Library:
    return get_object_or_404(Library, owner=user, slug=slug)


def starter_library(format: str = DEFAULT_FORMAT) -> Library | None:
    return Library.objects.filter(source=Library.Source.STARTER, format=format).first()


def closeness_of(gap: float) -> str:
    return next((key for key, (_, _, below) in _CLOSENESS.items() if gap < below), "clear")


def fitting(
    path: str = "",
    *,
    seat: str = "",
    players: int | None = None,
    facing_fantasy: bool | None = None,
    theme: str = "",
    closeness: str = "",
) -> Q:
    """For openings, or any row with the same columns at the end of `path`. An empty filter lets all through."""
    asked: dict[str, Any] = {"seat": seat or None, "players": players, "facing_fantasy": facing_fantasy}
    if closeness:
        _, least, asked["gap__lt"] = _CLOSENESS[closeness]
        asked["gap__gte"] = least or None
    found = Q(**{path + column: value for column, value in asked.items() if value is not None})
    return found & Q(GreaterThan(F(f"{path}themes").bitand(THEMES[theme].bit), 0)) if theme else found


def filter_openings(
    openings: QuerySet[Opening], *, user: Viewer | None = None, missed: bool = False, **filters: Any
) -> QuerySet[Opening]:
    """The other filters are those of `fitting`."""
    openings = openings.filter(fitting(**filters))
    return openings.filter(missed_by(user)) if missed else openings


def missed_by(user: Viewer | None) -> Q:
    missed = Q(pk__in=[])
    if user is not None and user.is_authenticated:
        for source in _missed_sources:
            missed |= Q(key__in=source(user))
    return missed


def random_openings(openings: QuerySet[Opening], count: int, *, rng: random.Random | None = None) -> list[Opening]:
    """Up to `count` different openings of one library, each as likely as another.

    It draws numbers and keeps those that fit, so the library's size does not matter unless very few do.
    """
    last = openings.order_by("-number").values_list("number", flat=True).first() or 0
    for draws in (min(count * _DRAWS_A_HAND, _MOST_DRAWS), _MOST_DRAWS):
        numbers = (rng or chance.generator()).sample(range(1, last + 1), min(draws, last))
        by_number = dict(openings.order_by().filter(number__in=numbers).values_list("number", "pk"))
        chosen = [by_number[number] for number in numbers if number in by_number][:count]
        if len(chosen) == count or len(numbers) == last:
            break
    else:
        chosen = list(openings.order_by("?").values_list("pk", flat=True)[:count])
    found = Opening.objects.select_related("library").in_bulk(chosen)
    return [found[pk] for pk in chosen if pk in found]


def find_opening(libraries: Iterable[Library], position: Position) -> Opening | None:
    """The position in any suits."""
    return Opening.objects.filter(library__in=libraries, key=position.key()).select_related("library").first()


def with_figures(openings: QuerySet[Opening]) -> QuerySet[Opening]:
    """Ready for `refining.figures`, in a fixed number of queries."""
    return openings.select_related("analysis").prefetch_related("analysis__refinements__analysis")


def matching_ids(library: Library, *, user: Viewer, sort: str = "", **filters: Any) -> QuerySet[Opening, int]:
    """Ids only, which an index holds: page through these, then read one page's rows with `openings_of`."""
    openings = filter_openings(library.openings.all(), user=user, **filters)
    return openings.order_by(*_SORTS[sort or DEFAULT_SORT][1]).values_list("pk", flat=True)


def openings_of(library: Library, ids: Iterable[int], *, with_candidates: bool = False) -> list[Opening]:
    ids = list(ids)
    rows = Opening.objects.order_by()
    found = (with_figures(rows) if with_candidates else rows).in_bulk(ids)
    for opening in found.values():
        opening.library = library
    return [found[pk] for pk in ids if pk in found]


def tables_of(library: Library) -> str:
    return tables_in_words(dict(library.openings.order_by().values_list("players").annotate(Count("pk"))))
