from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("drills", "0004_describe_tables"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="diagnosed",
            field=models.JSONField(help_text="A miss's whole diagnosis.", null=True),
        ),
        migrations.AddField(
            model_name="answer",
            name="fault",
            field=models.CharField(
                blank=True, help_text="The kind of a miss's diagnosis, once it has one.", max_length=20
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("fault", ""), ("grade__in", ["inaccuracy", "mistake", "blunder"])),
                fields=["-id"],
                name="answer_undiagnosed",
            ),
        ),
    ]
