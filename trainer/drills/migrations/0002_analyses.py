from typing import Any

from django.db import migrations, models

from trainer.analysis.migrations._release_1 import converting, each, key_of, result_of, stored


def own_analysis(apps: Any, spot: Any) -> Any:
    effort = "instant" if spot.candidates[0]["method"] == "estimate" else "standard"
    reply = {"request": spot.request | {"effort": effort}, "candidates": spot.candidates, "engine": spot.engine}
    return stored(apps, result_of(reply | {"rollouts": 0, "seconds": 0.0, "notes": spot.notes}), imported=spot.imported)


def convert_spots(apps: Any) -> None:
    solves, refinements = (apps.get_model("solves", name).objects for name in ("Solve", "Refinement"))
    for spot in each(apps.get_model("drills", "Spot").objects.select_related("opening")):
        spot.key = key_of(spot.request)
        spot.analysis_id = spot.opening.analysis_id if spot.opening else own_analysis(apps, spot).pk
        spot.save(update_fields=["key", "analysis"])
        if spot.solve_id and not refinements.filter(base=spot.analysis_id, board="").exists():
            refinements.create(base_id=spot.analysis_id, solve_id=spot.solve_id)
            solves.filter(pk=spot.solve_id).update(purpose="refinement")
    # An answer that is still provisional asks for its rollout again.
    solves.filter(purpose__in=["drill-spot", "drill-rollout"]).delete()


def convert_reviews(apps: Any) -> None:
    """Positions that differed only by which joker now share a key. The review that is due first stays."""
    reviews = apps.get_model("drills", "Review").objects
    for twins in list(
        reviews.order_by().values("user", "spot__key").annotate(count=models.Count("pk")).filter(count__gt=1)
    ):
        first, *later = reviews.filter(user=twins["user"], spot__key=twins["spot__key"]).order_by("due", "pk")
        saved = next((review.origin for review in (first, *later) if review.origin != "practice"), first.origin)
        reviews.filter(pk=first.pk).update(origin=saved)
        reviews.filter(pk__in=[review.pk for review in later]).delete()
    spots = apps.get_model("drills", "Spot").objects
    reviews.update(key=models.Subquery(spots.filter(pk=models.OuterRef("spot")).values("key")))


class Migration(migrations.Migration):
    dependencies = [("drills", "0001_initial"), ("libraries", "0002_analyses")]

    operations = [
        migrations.AddField(
            "spot", "analysis", models.ForeignKey("analysis.analysis", models.PROTECT, null=True, related_name="+")
        ),
        converting(convert_spots),
        converting(convert_reviews),
        migrations.AlterField(
            "spot",
            "analysis",
            models.ForeignKey(
                "analysis.analysis", models.PROTECT, related_name="+", help_text="Only estimates are ever replaced."
            ),
        ),
        migrations.DeleteModel("Rollout"),
        migrations.RemoveIndex("spot", "spot_stock"),
        *(migrations.RemoveField("spot", name) for name in ("candidates", "notes", "engine", "solve", "imported")),
        migrations.AlterField(
            "spot",
            "opening",
            models.ForeignKey("libraries.opening", models.SET_NULL, null=True, related_name="+", db_index=False),
        ),
        migrations.AddField(
            "spot",
            "withheld",
            models.BooleanField(
                default=False, help_text="Chosen by a player who did not pay to solve it, so its sets are never listed."
            ),
        ),
        migrations.AddIndex(
            "spot", models.Index(condition=models.Q(in_stock=True), fields=["format", "kind"], name="spot_in_stock")
        ),
        migrations.AddConstraint(
            "spot", models.UniqueConstraint(fields=["opening", "analysis"], name="one_spot_an_opening")
        ),
        migrations.AddField(
            "answer",
            "client_id",
            models.CharField(blank=True, help_text="The client's own name for it.", max_length=64),
        ),
        migrations.AddConstraint(
            "answer",
            models.UniqueConstraint(
                condition=~models.Q(client_id=""), fields=["user", "client_id"], name="one_answer_an_id"
            ),
        ),
    ]
