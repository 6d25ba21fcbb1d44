from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from trainer.ops import health


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    summary = health.summary()
    return JsonResponse(summary, status=200 if summary["database"] else 503)


@never_cache
@login_required
def status(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied
    return render(request, "ops/status.html", health.staff_report())
