from django import template
from django.db.models import QuerySet

from trainer.plans.models import PlanRequest

register = template.Library()

MOST_LISTED = 50


@register.simple_tag
def plan_requests() -> QuerySet[PlanRequest]:
    return PlanRequest.objects.select_related("user", "plan")[:MOST_LISTED]
