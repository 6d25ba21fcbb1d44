"""Bringing a database up to this release, without risking what is in it."""

from pathlib import Path

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from trainer.ops import backups, data_folder


def is_current(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def upgrade() -> Path | None:
    """Migrate if need be. Returns the backup made first, if there was anything to lose."""
    applied = MigrationLoader(connections[DEFAULT_DB_ALIAS]).applied_migrations
    backups.refuse_newer_release(applied, what="This database")
    if is_current():
        return None
    saved = None
    if applied and data_folder.is_embedded():
        saved = backups.create(backups.new_path("before-upgrade"))
    call_command("migrate", interactive=False, verbosity=0)
    return saved
