"""Bringing a database up to this release, without risking what is in it."""

from pathlib import Path

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor

from trainer.ops import backups, data_folder


def is_current(alias: str = DEFAULT_DB_ALIAS) -> bool:
    """Whether the database needs no migration. One from a newer release is refused."""
    executor = MigrationExecutor(connections[alias])
    backups.refuse_newer_release(executor.loader.applied_migrations, what="This database")
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def upgrade() -> Path | None:
    """Migrate if need be. Returns the backup made first, if there was anything to lose."""
    if is_current():
        return None
    saved = None
    if data_folder.is_embedded() and connection.introspection.table_names():
        saved = backups.create(backups.new_path("before-upgrade"))
    call_command("migrate", interactive=False, verbosity=0)
    return saved
