from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("coaching", "0001_initial")]
    operations = [migrations.RemoveField(model_name="notice", name="failures")]
