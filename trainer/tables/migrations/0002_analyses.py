from typing import Any

from django.db import migrations, models

from trainer.analysis.migrations._release_1 import converting, each, key_of, prices_of, result_of, stored


def convert(apps: Any) -> None:
    for table in each(apps.get_model("tables", "Table").objects.all()):
        table.hands.update(prices=prices_of(table.format, table.house))
    for decision in each(apps.get_model("tables", "Decision").objects.all()):
        decision.key = key_of(decision.request)
        decision.analysis = stored(apps, result_of(decision.result)) if decision.result else None
        decision.save(update_fields=["key", "analysis"])
    for solve in apps.get_model("solves", "Solve").objects.filter(purpose="trainer-review", finished_at=None):
        solve.prices = prices_of(solve.format, solve.request["house"])
        solve.save(update_fields=["prices"])


class Migration(migrations.Migration):
    dependencies = [("solves", "0002_analyses"), ("tables", "0001_initial")]

    operations = [
        migrations.AddField(
            "hand", "prices", models.JSONField(default=dict, help_text="Of Fantasyland, when it was dealt.")
        ),
        migrations.AddField(
            "decision",
            "analysis",
            models.ForeignKey(
                "analysis.analysis", models.PROTECT, null=True, related_name="+", help_text="Its paid solve."
            ),
        ),
        converting(convert),
        migrations.RemoveField("decision", "result"),
    ]
