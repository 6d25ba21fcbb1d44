"""What every route shares: one error shape, and no 500 for input that no database could hold."""

import csv
import io

import pytest
from django.test import Client
from django.urls import reverse

from trainer.core.spreadsheet import csv_response


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not valid JSON"),
        (b"\xff\xff\xff", "not valid JSON"),
        (b"[1]", "JSON object"),
        (b'{"name": "a\\u0000"}', "NUL"),
        (b'{"\\ud800": 1}', "broken Unicode"),
        (b'{"name": NaN}', "out of range"),
        (b'{"name": 1e999}', "out of range"),
        (b'{"name": ' + b"9" * 400 + b"}", "out of range"),
        (b'{"name": ' + b"9" * 5000 + b"}", "not valid JSON"),
        (b'{"name": ' + b"[" * 40 + b"]" * 40 + b"}", "nested"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"name": {"a": 1}}', "name: Not a valid string"),
        (b"{}", "name: This field is required"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(api, trial_user, body, cause):
    reply = api(trial_user).post("/api/v1/tokens/", body, content_type="application/json")
    assert reply.status_code == 400
    assert cause in reply.json()["error"]["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_saved_by_any_editor_is_read(api, trial_user, encoding):
    reply = api(trial_user).post("/api/v1/tokens/", '{"name": "♠"}'.encode(encoding), content_type="application/json")
    assert reply.json()["name"] == "♠"


def test_a_body_past_the_limit_is_refused(api, pages, trial_user):
    name = "x" * (2 * 1024 * 1024)
    reply = api(trial_user).post("/api/v1/tokens/", {"name": name})
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_large")
    page = pages(trial_user).post(reverse("accounts:tokens"), {"name": name})
    assert page.status_code == 413
    assert "2 MB" in page.text


def test_a_huge_upload_is_refused_before_it_is_read(pages):
    page = pages().post(reverse("account_login"), {"login": "ann"}, CONTENT_LENGTH=str(10**9))
    assert page.status_code == 413
    assert "50 MB" in page.text


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("get", "/api/v1/nothing/", 404, "not_found"),
        ("delete", f"/api/v1/tokens/{10**30}/", 404, "not_found"),
        ("get", "/api/v1/tokens/?page=9", 404, "not_found"),
        ("put", "/api/v1/me/", 405, "method_not_allowed"),
        ("get", "/api/v1/tokens/?page=%00", 400, "nul_character"),
        ("get", "/api/v1/staff/subscriptions/a%00/", 400, "nul_character"),
    ],
)
def test_errors_have_one_shape(api, trial_user, method, path, status, code):
    reply = getattr(api(trial_user), method)(path)
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert reply.json()["error"]["message"]


def test_a_fault_of_ours_has_that_shape_too(api, trial_user, monkeypatch):
    monkeypatch.setattr("trainer.plans.api.access_for", lambda user: 1 / 0)
    client = api(trial_user)
    client.raise_request_exception = False
    reply = client.get("/api/v1/me/")
    assert (reply.status_code, reply.json()["error"]["code"]) == (500, "server_error")
    assert int(reply["Content-Length"]) == len(reply.content)


def test_a_body_that_is_not_marked_as_json_is_told_how_to_be(api, trial_user):
    reply = api(trial_user).post("/api/v1/tokens/", '{"name": "x"}', content_type="application/x-www-form-urlencoded")
    assert reply.status_code == 415
    assert "Content-Type: application/json" in reply.json()["error"]["message"]


def test_a_post_without_its_last_slash_stays_a_post(api, trial_user):
    reply = api(trial_user).post("/api/v1/tokens", {"name": "x"})
    assert (reply.status_code, reply.url) == (308, "/api/v1/tokens/")


def test_a_csv_route_answers_a_client_that_accepts_only_csv(api, trial_user):
    reply = api(trial_user).get("/api/v1/answers/export.csv", HTTP_ACCEPT="text/csv")
    assert (reply.status_code, reply["Content-Type"]) == (200, "text/csv; charset=utf-8")


def test_a_browser_session_needs_a_csrf_token_for_pages_and_the_api(trial_user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(trial_user)
    assert client.post(reverse("accounts:tokens"), {"name": "x"}).status_code == 403
    assert client.post("/api/v1/tokens/", {"name": "x"}, content_type="application/json").status_code == 403
    assert not trial_user.api_tokens.exists()
    client.get(reverse("accounts:tokens"))
    headers = {"X-CSRFToken": client.cookies["csrftoken"].value}
    assert client.post("/api/v1/tokens/", {"name": "x"}, "application/json", headers=headers).status_code == 201


def test_no_cell_of_a_csv_runs_as_a_formula():
    texts = ["=1+1", " +1", "-1", "@SUM(A1)", "\t=1", "＝1"]
    response = csv_response('a"\r\nb.csv', [texts, [-1.5, "a;=1;x", "As Kd", 'b; "@c\n+d']])
    content = b"".join(response.streaming_content).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(content))) == [f"'{text}" for text in texts]
    assert '-1.5,"a;\'=1;x","As Kd"' in content
    _, *split_on_semicolons = csv.reader(io.StringIO(content), delimiter=";")
    cells = [cell.lstrip(' "') for row in split_on_semicolons for cell in row][1:]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    assert response["Content-Disposition"] == 'attachment; filename="a\\" b.csv"'
