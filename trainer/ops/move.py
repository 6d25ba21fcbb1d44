"""Copying an embedded install's rows into an empty PostgreSQL database."""

from pathlib import Path

from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from trainer.ops import data_folder, schema
from trainer.ops.errors import OperationError

SOURCE = "embedded"
ROWS_AT_ONCE = 500


def copy_to_postgres(source_file: Path) -> int:
    """Fill the default database from an SQLite file, all or nothing. Returns the number of rows."""
    if not source_file.is_file():
        raise OperationError(f"There is no Setwise database in {source_file.parent}.")
    _attach(source_file)
    with data_folder.exclusive_use():
        if not schema.is_current(SOURCE):
            raise OperationError("The embedded data is from an older release. Start it once first.")
        _refuse_a_database_in_use()
        call_command("migrate", interactive=False, verbosity=0)
        return _copy_everything()


def _attach(source_file: Path) -> None:
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": source_file}
    completed = connections.configure_settings({DEFAULT_DB_ALIAS: source})
    connections.settings[SOURCE] = completed[DEFAULT_DB_ALIAS]


def _refuse_a_database_in_use() -> None:
    users = get_user_model()
    if users._meta.db_table in connection.introspection.table_names() and users.objects.exists():
        raise OperationError("That PostgreSQL database already has accounts. Give an empty one.")


@transaction.atomic
def _copy_everything() -> int:
    """Foreign keys are checked at commit, so the order of the tables does not matter."""
    models = [
        model for model in apps.get_models(include_auto_created=True) if model._meta.managed and not model._meta.proxy
    ]
    # Migrating made plans, permissions and content types, under other ids than the source's.
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    rows = sum(_copy_table(model) for model in models)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return rows


def _copy_table(model: type[Model]) -> int:
    """Use COPY, as saving through the models would stamp new times and send signals."""
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    rows = model._base_manager.using(SOURCE).values_list(*(field.attname for field in fields))
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator(ROWS_AT_ONCE):
            values = zip(fields, row, strict=True)
            copy.write_row([field.get_db_prep_save(value, connection) for field, value in values])
    return model._base_manager.count()
