from typing import Any

from django.db import migrations, models

from trainer.analysis.migrations._release_1 import converting, each, key_of, result_of, stored


def convert(apps: Any) -> None:
    for solve in each(apps.get_model("solves", "Solve").objects.all()):
        solve.position_key = key_of(solve.request)
        solve.analysis = stored(apps, result_of(solve.result)) if solve.result else None
        solve.save(update_fields=["position_key", "analysis"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial"), ("solves", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("solve", "solve_has_result_when_done"),
        migrations.RemoveIndex("solve", "solve_by_position"),
        migrations.AddField(
            "solve",
            "analysis",
            models.ForeignKey("analysis.analysis", models.PROTECT, null=True, blank=True, related_name="+"),
        ),
        converting(convert),
        migrations.RemoveField("solve", "result"),
        migrations.AddField(
            "solve",
            "prices",
            models.JSONField(
                blank=True, default=dict, help_text="Of Fantasyland, where they are not the engine's own."
            ),
        ),
        migrations.AlterField(
            "solve",
            "origin",
            models.CharField(
                choices=[
                    ("worker", "Solved on request"),
                    ("instant", "Instant estimate"),
                    ("exact", "Scored exactly"),
                    ("history", "From your history"),
                    ("library", "From a library"),
                ],
                default="worker",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            "solve", models.Index(fields=["owner", "purpose", "position_key", "engine", "id"], name="solve_of_position")
        ),
        migrations.AddConstraint(
            "solve",
            models.CheckConstraint(
                condition=models.Q(status="done", analysis__isnull=False)
                | (~models.Q(status="done") & models.Q(analysis__isnull=True)),
                name="solve_has_analysis_when_done",
            ),
        ),
        migrations.CreateModel(
            name="Refinement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "base",
                    models.ForeignKey("analysis.analysis", models.CASCADE, related_name="refinements", db_index=False),
                ),
                (
                    "board",
                    models.CharField(
                        blank=True, help_text="In the base's suits. Empty for a whole solve.", max_length=48
                    ),
                ),
                (
                    "solve",
                    models.ForeignKey(
                        "solves.solve", models.CASCADE, null=True, related_name="+", help_text="While it is under way."
                    ),
                ),
                ("analysis", models.ForeignKey("analysis.analysis", models.PROTECT, null=True, related_name="+")),
                ("leads", models.BooleanField(default=False, help_text="The set beat the base's best.")),
            ],
            options={"constraints": [models.UniqueConstraint(fields=["base", "board"], name="refined_once")]},
        ),
    ]
