import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            name="Analysis",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identity", models.CharField(help_text="See `store.fields_of`.", max_length=64, unique=True)),
                ("engine", models.CharField(max_length=200)),
                ("is_measured", models.BooleanField(help_text="Its best set is more than an estimate.")),
                ("imported", models.BooleanField(default=False, help_text="From a file, which can claim anything.")),
                (
                    "used_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When something last came to point at it."
                    ),
                ),
                ("packed", models.BinaryField()),
            ],
            options={"verbose_name_plural": "analyses"},
        ),
    ]
