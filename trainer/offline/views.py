"""What makes the site an app: its manifest, icons and service worker, and the page that opens with no network."""

import hashlib
import json
from functools import cache
from io import BytesIO
from pathlib import Path

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe
from PIL import Image, ImageDraw

from trainer.accounts.request import signed_in
from trainer.learn.lessons import LESSONS
from trainer.offline import reminders, stored_course

FELT = "#0f4a3c"
# The rows of favicon.svg, on its grid of 32: left, top, width and colour.
ROWS = ((6.5, 7, 11, "#f0c05a"), (6.5, 13.7, 19, "#fff"), (6.5, 20.4, 19, "#fff"))
ICON_SIZES = (192, 512)
WEEK = 7 * 24 * 3600


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": reverse(f"offline:icon-{size}"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in ICON_SIZES
        for purpose in ("any", "maskable")
    ]
    content = {
        "name": "Setwise",
        "short_name": "Setwise",
        "description": "Drills for Open-Face Chinese poker.",
        "id": "/",
        "start_url": "/",
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
        "share_target": {  # static/js/offline/worker.js takes these
            "action": reverse("hands:pictures") + "?shared",
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": {"files": [{"name": "pictures", "accept": ["image/*"]}]},
        },
    }
    return JsonResponse(content, content_type="application/manifest+json")


@require_safe
@cache_control(max_age=WEEK, public=True)
def icon(request: HttpRequest, size: int) -> HttpResponse:
    return HttpResponse(_drawn(size), content_type="image/png")


@cache
def _drawn(size: int) -> bytes:
    """With a margin, as a phone may cut it to a circle."""
    unit, margin, picture = 32, 2, BytesIO()
    image = Image.new("RGB", ((32 + 2 * margin) * unit,) * 2, FELT)
    for left, top, width, colour in ROWS:
        box = [(edge + margin) * unit for edge in (left, top, left + width, top + 4.6)]
        ImageDraw.Draw(image).rounded_rectangle(box, 1.5 * unit, colour)
    image.resize((size, size), Image.Resampling.LANCZOS).save(picture, "PNG")
    return picture.getvalue()


@require_safe
def shell(request: HttpRequest) -> HttpResponse:
    """Drawn without the request, so that the stored copy holds nothing of any account."""
    return HttpResponse(_shell())


def _shell() -> str:
    return render_to_string("offline/shell.html", {"lessons": LESSONS.values()})


@require_safe
@gzip_page
def course(request: HttpRequest) -> HttpResponse:
    return HttpResponse(stored_course.as_json(), content_type="application/json")


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(f"const RELEASE = {json.dumps(release())};\n{_worker()}", content_type="text/javascript")


def _worker() -> str:
    return _read("js/offline/worker.js").decode()


@cache
def release() -> dict[str, object]:
    """The app's files, and a name that changes with any of them, which makes browsers replace their copy."""
    ours = Path(settings.STATICFILES_DIRS[0])
    kinds = (".css", ".js", ".svg", ".woff2")
    names = sorted(path.relative_to(ours).as_posix() for path in ours.rglob("*") if path.suffix in kinds)
    names.append("django_htmx/htmx-2.min.js")
    digest = hashlib.sha256(b"".join(map(_read, names)) + (_shell() + stored_course.as_json()).encode())
    files = [reverse("offline:shell"), reverse("offline:course"), *map(static, names)]
    return {"name": digest.hexdigest()[:16], "files": files}


def _read(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


class ReminderForm(forms.Form):
    hour = forms.IntegerField(min_value=0, max_value=23, required=False)


@login_required
@require_POST
def set_reminder(request: HttpRequest) -> HttpResponse:
    form = ReminderForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Choose an hour for the reminder from the list.")
        return redirect("drills:home")
    hour = form.cleaned_data["hour"]
    reminders.set_hour(user=signed_in(request), hour=hour)
    done = (
        "The daily reminder is off."
        if hour is None
        else f"You will be reminded at {hour:02}:00 if you have not practised."
    )
    messages.success(request, done)
    return redirect("drills:home")
