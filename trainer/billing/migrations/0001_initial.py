import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Customer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("stripe_id", models.CharField(max_length=255, unique=True)),
                (
                    "subscription",
                    models.CharField(blank=True, help_text="The one behind the player's billed plan.", max_length=255),
                ),
                (
                    "stopped",
                    models.JSONField(
                        default=list, help_text="Subscriptions that staff ended, which give nothing any more."
                    ),
                ),
                (
                    "news",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts the reasons to sync, so that a stale sync can tell."
                    ),
                ),
                (
                    "sync_at",
                    models.DateTimeField(db_index=True, help_text="Empty while Setwise is up to date.", null=True),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("error", models.CharField(blank=True, help_text="Why the last sync failed.", max_length=300)),
                (
                    "user",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="customer",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
