"""Changes to libraries, apart from generating one."""

import hashlib
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from trainer.accounts.models import User
from trainer.core import ratelimit
from trainer.core.errors import Conflict
from trainer.libraries import figures, files
from trainer.libraries.limits import MOST_IMPORT_BYTES, MOST_IMPORTED, MOST_LIBRARIES, MOST_NAME_CHARACTERS
from trainer.libraries.models import Library, Opening
from trainer.libraries.records import Heading, SolvedOpening
from trainer.libraries.storage import heading_fields, store_openings
from trainer.plans.access import access_for


def load_starter_libraries(folder: Path = files.STARTER_FOLDER) -> list[Library]:
    """Loads each shipped file that is new or has changed, and returns those libraries."""
    loaded = set(Library.objects.filter(source=Library.Source.STARTER).values_list("digest", flat=True))
    changed = []
    for path in sorted(folder.glob("*.json.gz"), key=lambda path: not path.name.startswith("pineapple.")):
        content = path.read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        if digest not in loaded:
            heading, openings = files.read_library(content)
            changed.append(replace_starter_library(heading=heading, openings=openings, digest=digest))
    return changed


@transaction.atomic
def replace_starter_library(*, heading: Heading, openings: list[SolvedOpening], digest: str = "") -> Library:
    library, _ = Library.objects.update_or_create(
        slug=heading.rules.format.key,
        source=Library.Source.STARTER,
        defaults=heading_fields(heading) | {"shared": True, "digest": digest},
    )
    if library.size:
        kept = {opening.position.key() for opening in openings}
        dropped = [pk for pk, key in library.openings.values_list("pk", "key") if key not in kept]
        Opening.objects.filter(pk__in=dropped).delete()
        library.size -= len(dropped)
        library.save(update_fields=["size"])
    store_openings(library, enumerate(openings, start=1))
    return library


def new_slug(name: str, token: str = "") -> str:
    """Readable, and never one of the starter libraries' or a page's own name."""
    return f"{slugify(name)[:40].strip('-_') or 'library'}-{token or secrets.token_hex(4)}"


def require_room(user: User, *, made: int = 0) -> None:
    """`made` is 1 where the new library's row is already written."""
    if Library.objects.filter(owner=user).count() - made >= MOST_LIBRARIES:
        raise Conflict("too_many_libraries", f"An account holds up to {MOST_LIBRARIES} libraries. Delete one first.")


def import_file(*, user: User, content: bytes) -> Library:
    """A player's upload, within the limits. All of it is stored or none."""
    require_room(user)
    ratelimit.IMPORTS.check(user)
    heading, openings = files.read_library(content, most_bytes=MOST_IMPORT_BYTES, most_openings=MOST_IMPORTED)
    access_for(user).require_library(heading.rules.format.key, starter=False)
    return import_library(owner=user, heading=heading, openings=openings)


@transaction.atomic
def import_library(*, owner: User | None, heading: Heading, openings: list[SolvedOpening]) -> Library:
    library = Library.objects.create(
        slug=new_slug(heading.name),
        source=Library.Source.IMPORTED,
        owner=owner,
        shared=owner is None,
        **heading_fields(heading),
    )
    store_openings(library, enumerate(openings, start=1))
    return library


def change_library(*, library: Library, name: str | None = None, shared: bool | None = None) -> Library:
    if name is not None:
        library.name = files.read_label(name, "name", MOST_NAME_CHARACTERS)
    if shared is not None:
        library.shared = shared
    library.save(update_fields=["name", "shared"])
    return library


@transaction.atomic
def store_rollout(*, opening: Opening, result: Mapping[str, Any]) -> None:
    """Keeps the sets that a `figures.rollout_request` measured. A second call changes nothing."""
    library = Library.objects.select_for_update().filter(pk=opening.library_id).first()
    current = library and library.openings.filter(pk=opening.pk).first()
    if library and current:
        record = figures.solved(current)
        if (extended := record.with_rollout(result)) is not record:
            store_openings(library, [(current.number, extended)])
