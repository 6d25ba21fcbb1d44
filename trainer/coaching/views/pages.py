"""What the coaching pages share."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from trainer.plans.access import access_for
from trainer.plans.models import Feature


def show(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    form = context.get("form")
    status = 400 if isinstance(form, BaseForm) and form.errors else 200
    context["may_coach"] = access_for(request.user).allows(Feature.COACH)
    return render(request, f"coaching/{template}.html", context, status=status)
