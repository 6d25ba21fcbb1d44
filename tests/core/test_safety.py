"""Guards over the whole project, so that a new page or route cannot slip past them."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from django.conf import settings
from rest_framework.authentication import SessionAuthentication
from rest_framework.views import APIView

from tests.core.routes import routes
from trainer.accounts.views import stop_mail
from trainer.billing.views import webhook
from trainer.core import ratelimit

ROOT = settings.PACKAGE_DIR.parent
SIGNED_INSTEAD = (webhook, stop_mail)  # they read no session


def test_the_production_set_up_passes_the_deploy_checks(tmp_path):
    """This also builds the OpenAPI schema, and fails on its warnings."""
    (tmp_path / "settings.env").write_text("SETWISE_URL=https://setwise.example\n")
    environment = os.environ | {"SETWISE_DATA": str(tmp_path), "DJANGO_SETTINGS_MODULE": "trainer.settings"}
    del environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "no issues (0 silenced)" in done.stdout


@pytest.mark.parametrize("path", ["/pricing/", "/accounts/login/", "/api/v1/docs/", "/admin/", "/nothing/"])
def test_pages_carry_a_strict_policy(pages, path):
    response = pages().get(path, follow=True)
    policy = response["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)
    assert response["X-Content-Type-Options"] == "nosniff"


def test_no_template_holds_what_the_policy_would_block():
    blocked = re.compile(
        r"""<script(?![^>]*\b(?:src=|type="application/json"))|<style|\s(?:style|on[a-z]+|hx-on\S*)=["']"""
        r"""|javascript:|(?:src|action)=["'](?:https?:)?//"""
    )
    templates = list((settings.PACKAGE_DIR.parent / "templates").rglob("*.html"))
    assert len(templates) > 20
    assert [(path.name, found) for path in templates for found in blocked.findall(path.read_text())] == []


def test_every_route_that_takes_a_session_checks_csrf():
    """DRF's views are exempt from the middleware, and its session authentication makes the check instead."""
    for route, view in routes():
        if getattr(view, "csrf_exempt", False) and view not in SIGNED_INSTEAD:
            assert issubclass(view.cls, APIView), route
            sessions = [kind for kind in view.cls.authentication_classes if issubclass(kind, SessionAuthentication)]
            assert all(kind.enforce_csrf is SessionAuthentication.enforce_csrf for kind in sessions), route


def test_every_rate_limit_is_used_and_documented():
    manual = (ROOT / "docs" / "limits.md").read_text().lower()
    source = "".join(
        path.read_text() for path in settings.PACKAGE_DIR.rglob("*.py") if path != Path(ratelimit.__file__)
    )
    limits = {name: limit for name, limit in vars(ratelimit).items() if isinstance(limit, ratelimit.Limit)}
    assert [name for name in limits if name not in source] == []
    for limit in limits.values():
        assert f"| {limit.what.lower()} | {limit.rate} |" in manual


@pytest.mark.parametrize("app", ["libraries", "coaching"])
def test_every_limit_on_size_and_count_is_documented(app):
    manual = (ROOT / "docs" / "limits.md").read_text().lower()
    section = next(part for part in manual.split("\n## ") if part.startswith(app))
    for name, most in vars(import_module(f"trainer.{app}.limits")).items():
        if name.isupper() and name != "MOST_LISTED_ERRORS":
            figure = f"{most // 10**6} mb" if name.endswith("BYTES") else f"{most:,}"
            assert re.search(rf" {figure}[ ;]", section), name
