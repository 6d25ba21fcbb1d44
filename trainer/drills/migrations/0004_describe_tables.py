from datetime import timedelta
from typing import Any

from django.db import migrations

LONGEST_WAIT = timedelta(days=180)
BATCH = 1000


def cards_on(board: str) -> int:
    return len(board.replace("/", " ").split())


def table_of(request: dict[str, Any]) -> dict[str, Any]:
    opponents = request["opponents"]
    boards = [board for board in opponents if not board.startswith("fantasy")]
    acted = sum(cards_on(board) > cards_on(request.get("board", "")) for board in boards)
    seat = "button" if boards and acted == len(boards) else ("first", "second", "third")[acted]
    return {
        "players": len(opponents) + 1,
        "facing_fantasy": len(boards) < len(opponents),
        "seat": "first" if cards_on(request.get("hand", "")) >= 13 else seat,
    }


def describe_tables(apps: Any, schema_editor: Any) -> None:
    """Nearly every row is heads-up against an open board, which the new columns already say."""
    for app, model, column in (("drills", "Spot", "request"), ("libraries", "Opening", "opponents")):
        rows = apps.get_model(app, model).objects.using(schema_editor.connection.alias)
        changed = {}
        for pk, stored, seat in rows.values_list("pk", column, "seat").iterator(BATCH):
            table = table_of(stored if column == "request" else {"opponents": stored})
            if table != {"players": 2, "facing_fantasy": False, "seat": seat}:
                changed[pk] = table
        for pk, table in changed.items():
            rows.filter(pk=pk).update(**table)


def bring_reviews_nearer(apps: Any, schema_editor: Any) -> None:
    reviews = apps.get_model("drills", "Review").objects.using(schema_editor.connection.alias)
    for day in list(reviews.exclude(last_day=None).order_by().values_list("last_day", flat=True).distinct()):
        for missed, latest in ((True, day + timedelta(days=1)), (False, day + LONGEST_WAIT)):
            reviews.filter(last_day=day, missed=missed, due__gt=latest).update(due=latest)


def follow_the_room(apps: Any, schema_editor: Any) -> None:
    """The settings form had no way to leave the library out, so the Pineapple starter was no choice at all."""
    routines = apps.get_model("drills", "Routine").objects.using(schema_editor.connection.alias)
    routines.filter(library__source="starter", library__format="pineapple").update(library=None)


class Migration(migrations.Migration):
    dependencies = [("drills", "0003_tables"), ("libraries", "0003_tables")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (describe_tables, bring_reviews_nearer, follow_the_room)
    ]
