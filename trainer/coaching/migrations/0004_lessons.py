from typing import Any

import django.core.serializers.json
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def see_finished_work(apps: Any, schema_editor: Any) -> None:
    """Or every old result would come back to Today."""
    first_tries = apps.get_model("drills", "Answer").objects.filter(
        tag=models.OuterRef("assignment__tag"), user=models.OuterRef("student__user"), is_retry=False
    )
    answered = first_tries.order_by().values("tag").annotate(count=models.Count("id")).values("count")
    homework = apps.get_model("coaching", "Homework").objects
    homework.filter(assignment__size__lte=models.Subquery(answered)).update(result_seen=True)


class Migration(migrations.Migration):
    dependencies = [
        ("coaching", "0003_sent_hands"),
        ("drills", "0007_standings"),
        ("rooms", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="fault",
            field=models.CharField(blank=True, help_text="The one that a follow-up tests.", max_length=20),
        ),
        migrations.AddField(
            model_name="classroom",
            name="room",
            field=models.ForeignKey(
                help_text="Shared with students.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="classes",
                to="rooms.room",
            ),
        ),
        migrations.AddField(
            model_name="comment",
            name="is_reply",
            field=models.BooleanField(default=False, help_text="The student wrote it."),
        ),
        migrations.AddField(
            model_name="homework",
            name="missed_before",
            field=models.PositiveIntegerField(default=0, help_text="Those of them on which the student made it."),
        ),
        migrations.AddField(
            model_name="homework",
            name="result_seen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="homework",
            name="tested_before",
            field=models.PositiveIntegerField(
                default=0, help_text="Of a follow-up: earlier hands that tested its fault."
            ),
        ),
        migrations.AddField(
            model_name="setentry",
            name="is_example",
            field=models.BooleanField(default=False, help_text="Shown with its answer, before the quiz."),
        ),
        migrations.AlterField(
            model_name="comment",
            name="is_read",
            field=models.BooleanField(default=False, help_text="By the other of the two."),
        ),
        migrations.CreateModel(
            name="Example",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "suit_map",
                    models.PositiveSmallIntegerField(
                        help_text="An index of SUIT_MAPS, from the spot's to the coach's."
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="examples", to="coaching.assignment"
                    ),
                ),
                (
                    "spot",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="drills.spot"),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="LeftHomework",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kept",
                    models.JSONField(
                        encoder=django.core.serializers.json.DjangoJSONEncoder, help_text="The fields of the homework."
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="left_homework",
                        to="coaching.assignment",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.RunPython(see_finished_work, migrations.RunPython.noop),
    ]
