import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("plans", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="BilledPlan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("interval", models.CharField(choices=[("monthly", "Monthly"), ("yearly", "Yearly")], max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("renewing", "Renewing"),
                            ("overdue", "Overdue"),
                            ("ending", "Ending"),
                            ("ended", "Ended"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "starts_at",
                    models.DateTimeField(
                        help_text="Solves renew each month on this day, whatever the plan changes to."
                    ),
                ),
                ("paid_until", models.DateTimeField()),
                ("ends_at", models.DateTimeField(help_text="When it lapses if nothing more is paid.")),
                ("plan", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="plans.plan")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="billed_plan",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlanRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("interval", models.CharField(choices=[("monthly", "Monthly"), ("yearly", "Yearly")], max_length=10)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("plan", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="plans.plan")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plan_request",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "provider",
                    models.CharField(
                        choices=[
                            ("staff", "Staff"),
                            ("code", "Code"),
                            ("request", "Request"),
                            ("shop", "Shop"),
                            ("stripe", "Stripe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reference", models.CharField(max_length=255)),
                (
                    "kind",
                    models.CharField(
                        choices=[("grant", "Grant"), ("end", "End"), ("payment", "Payment"), ("refund", "Refund")],
                        max_length=10,
                    ),
                ),
                (
                    "plan",
                    models.CharField(
                        blank=True, help_text="A slug, as the plan may since have been deleted.", max_length=50
                    ),
                ),
                (
                    "interval",
                    models.CharField(blank=True, choices=[("monthly", "Monthly"), ("yearly", "Yearly")], max_length=10),
                ),
                ("ends_at", models.DateTimeField(help_text="Where it put the plan's end.", null=True)),
                (
                    "amount",
                    models.PositiveBigIntegerField(help_text="In cents, where Setwise saw the money.", null=True),
                ),
                ("currency", models.CharField(blank=True, max_length=3)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="receipts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at", "-id"],
                "constraints": [models.UniqueConstraint(fields=("provider", "reference"), name="each_receipt_once")],
            },
        ),
    ]
