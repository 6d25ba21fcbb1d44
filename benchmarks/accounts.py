"""What deleting a long history costs other players: `python -m benchmarks.accounts`.

It runs in one process on a new SQLite database, or on the empty PostgreSQL database that DATABASE_URL names.
"""

import argparse
import time
import tracemalloc
from typing import Any
from unittest import mock

from benchmarks.drills import make_history
from benchmarks.scratch import empty_install


def run(size: int) -> None:
    from django.db import transaction
    from django.test import Client

    from trainer.accounts import deletion
    from trainer.accounts.models import User
    from trainer.libraries.services import load_starter_libraries
    from trainer.plans.services import create_account

    load_starter_libraries()
    user = create_account(username="ann", plan="pro")
    make_history(user, size)

    admin = Client(HTTP_HOST="localhost")
    admin.force_login(create_account(username="owner", staff=True))
    admin.get("/admin/")
    tracemalloc.start()
    assert admin.get(f"/admin/accounts/user/{user.pk}/delete/").status_code == 200
    print(f"The admin's confirmation allocates {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB at its peak")
    tracemalloc.stop()

    with transaction.atomic():
        began = time.process_time()
        User.objects.get(pk=user.pk).delete()
        print(f"In one transaction: {time.process_time() - began:.2f} s of CPU")
        transaction.set_rollback(True)

    batches: list[float] = []
    remove = deletion._remove

    def timed(*arguments: Any) -> None:
        began = time.process_time()
        remove(*arguments)
        batches.append(time.process_time() - began)

    with mock.patch.object(deletion, "_remove", timed):
        deletion.delete_account(user=user, confirmation=user.username)
        while User.objects.filter(pk=user.pk).exists():
            deletion.remove_closed_accounts()
    print(f"In {len(batches)} batches: {sum(batches):.2f} s of CPU, and {max(batches) * 1000:.0f} ms for the longest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=50_000)
    size = parser.parse_args().answers
    with empty_install():
        run(size)


if __name__ == "__main__":
    main()
