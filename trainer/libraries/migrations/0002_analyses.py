import struct
from typing import Any

from django.db import migrations, models

from solver.game.rules import parse_rules
from trainer.analysis.migrations._release_1 import converting, each, prices_of, stored
from trainer.libraries.files import Heading, read_opening


def as_in_a_file(opening: Any) -> dict[str, Any]:
    return {name: getattr(opening, name) for name in ("hand", "opponents", "engine", "effort", "seed", "notes")} | {
        "candidates": [{"board": each.board, **each.figures} for each in opening.candidates.all()],
        "estimates": [estimate for (estimate,) in struct.iter_unpack("<i", opening.estimates)],
    }


def convert(apps: Any) -> None:
    for library in apps.get_model("libraries", "Library").objects.all():
        library.fantasy_values = prices_of(library.format, library.house) | library.fantasy_values
        rules = parse_rules(library.format, library.house).at_prices(library.fantasy_values)
        heading, keys = Heading(library.name, rules, library.engine, library.effort, library.seed), set()
        for opening in each(library.openings.prefetch_related("candidates")):
            result = read_opening(as_in_a_file(opening), heading)
            opening.key = result.position.key()
            if opening.key in keys:  # the same hand with the other joker
                opening.delete()
                continue
            keys.add(opening.key)
            opening.analysis = stored(apps, result, imported=library.source == "imported")
            opening.save(update_fields=["key", "analysis"])
        library.size = len(keys)
        library.save(update_fields=["fantasy_values", "size"])
    # A comparison page's free rollouts become refinements, which the page offers again.
    apps.get_model("solves", "Solve").objects.filter(purpose="library-set").delete()


class Migration(migrations.Migration):
    # Drills come first, so that deleting an opening frees its spot.
    dependencies = [("libraries", "0001_initial"), ("solves", "0002_analyses"), ("drills", "0001_initial")]

    operations = [
        migrations.AddField(
            "opening", "analysis", models.ForeignKey("analysis.analysis", models.PROTECT, null=True, related_name="+")
        ),
        converting(convert),
        migrations.AlterField(
            "opening", "analysis", models.ForeignKey("analysis.analysis", models.PROTECT, related_name="+")
        ),
        migrations.DeleteModel("Candidate"),
        *(migrations.RemoveField("opening", name) for name in ("estimates", "notes", "seed", "effort", "engine")),
        migrations.AddField(
            "opening",
            "stakes",
            models.JSONField(default=dict, help_text="Its stack or stacks, as a request gives them."),
        ),
        migrations.AddField(
            "plannedopening",
            "is_repeat",
            models.BooleanField(default=False, help_text="Solved again on a new engine, which is free."),
        ),
    ]
