from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("drills", "0006_misses_by_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("is_retry", False), ("item__isnull", False)),
                fields=["tag", "user", "item", "is_retry", "loss", "provisional", "created_at"],
                name="answer_standing",
            ),
        ),
    ]
