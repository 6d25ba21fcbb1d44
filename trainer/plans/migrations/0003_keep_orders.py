from typing import Any

from django.db import migrations


def keep_orders(apps: Any, schema_editor: Any) -> None:
    """Give a receipt to each shop order whose key is still on record, so that it cannot grant again."""
    alias = schema_editor.connection.alias
    users, receipts = (apps.get_model(name).objects.using(alias) for name in ("accounts.User", "plans.Receipt"))
    calls = apps.get_model("core.IdempotentCall").objects.using(alias)
    for call in calls.filter(status=201, body__has_keys=["username", "plan", "solves_left"]):
        terms = {"plan": call.body["plan"], "interval": call.body["interval"] or "", "ends_at": call.body["ends_at"]}
        user = users.filter(username=call.body["username"]).first()
        defaults = {"user": user, "kind": "grant", "created_at": call.created_at, **terms}
        receipts.get_or_create(provider="shop", reference=call.key, defaults=defaults)


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial"), ("plans", "0002_receipts_and_billing")]
    operations = [migrations.RunPython(keep_orders, migrations.RunPython.noop)]
