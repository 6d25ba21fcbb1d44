from django import template
from django.db.models import QuerySet

from trainer.billing.models import Customer

register = template.Library()


@register.simple_tag
def unsynced_customers() -> QuerySet[Customer]:
    return Customer.objects.filter(sync_at__isnull=False, failures__gt=0).select_related("user").order_by("sync_at")
