"""A library's openings, filtered and sorted, for the list page and the API alike."""

from collections.abc import Iterable
from typing import Any, Final

from django.db.models import Count, QuerySet

from trainer.libraries.models import Library, Opening
from trainer.libraries.patterns import summarise
from trainer.libraries.selectors import Viewer, filter_openings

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


def matching_ids(library: Library, *, user: Viewer, sort: str = "", **filters: Any) -> QuerySet[Opening, int]:
    """Ids only, which an index holds: page through these, then read one page's rows with `openings_of`."""
    openings = filter_openings(library.openings.all(), user=user, **filters)
    return openings.order_by(*_SORTS[sort or DEFAULT_SORT][1]).values_list("pk", flat=True)


def openings_of(library: Library, ids: Iterable[int], *, with_candidates: bool = False) -> list[Opening]:
    ids = list(ids)
    rows = Opening.objects.order_by()
    found = (rows.prefetch_related("candidates") if with_candidates else rows.defer("estimates")).in_bulk(ids)
    for opening in found.values():
        opening.library = library
    return [found[pk] for pk in ids if pk in found]


def patterns_of(library: Library, *, seat: str = "") -> list[dict[str, Any]]:
    openings = filter_openings(library.openings.order_by(), seat=seat)
    return summarise(openings.values_list("patterns").annotate(Count("pk")))
