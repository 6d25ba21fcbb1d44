from collections import Counter
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import trainer.accounts.names


def fold_names(apps: Any, schema_editor: Any) -> None:
    """Accounts whose names clash all stay: each after the first gets a number of its own."""
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    seen: Counter[str] = Counter()
    for pk, name in list(users.order_by("pk").values_list("pk", "username")):
        folded = trainer.accounts.names.fold(name)
        users.filter(pk=pk).update(folded_name=folded, namesake=seen[folded])
        seen[folded] += 1


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Mail",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.CharField(max_length=254)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                (
                    "switch",
                    models.CharField(
                        blank=True, help_text="The user's setting that stops mail of this kind.", max_length=40
                    ),
                ),
                (
                    "once",
                    models.CharField(
                        blank=True, help_text="A user gets one mail under each such name.", max_length=100
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "send_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, help_text="Empty when it is over.", null=True
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("failures", models.PositiveSmallIntegerField(default=0)),
                ("error", models.CharField(blank=True, help_text="Why the last try failed.", max_length=300)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="user",
            name="username_in_any_case",
        ),
        migrations.AddField(
            model_name="user",
            name="closed_at",
            field=models.DateTimeField(
                editable=False, help_text="Set while a deleted account's rows remain.", null=True
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="folded_name",
            field=trainer.accounts.names.FoldedNameField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="namesake",
            field=models.PositiveIntegerField(
                default=0,
                editable=False,
                help_text="Above zero for an account whose name already clashed with an older one's.",
            ),
        ),
        migrations.AlterField(
            model_name="user",
            name="wants_mail",
            field=models.BooleanField(default=True, verbose_name="email me about assignments and my trial"),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("closed_at__isnull", False)), fields=["closed_at"], name="closed_accounts"
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(fields=("folded_name", "namesake"), name="username_in_any_form"),
        ),
        migrations.AddField(
            model_name="mail",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="mail",
            constraint=models.UniqueConstraint(
                condition=models.Q(("once", ""), _negated=True), fields=("user", "once"), name="each_mail_once"
            ),
        ),
    ]
