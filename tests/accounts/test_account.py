import re

from django.urls import reverse
from rest_framework.test import APIClient

from trainer.accounts import services
from trainer.accounts.models import ApiToken


def me_with(secret):
    return APIClient().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Token {secret}")


def test_a_token_is_shown_once_stored_hashed_and_revocable(pages, trial_user):
    client = pages(trial_user)
    made = client.post(reverse("accounts:tokens"), {"name": "<b>laptop</b>"})
    secret = re.search(r"<code data-token>(\w+)</code>", made.text)[1]
    later = client.get(reverse("accounts:tokens")).text
    assert secret not in later
    assert "&lt;b&gt;laptop" in later
    assert secret not in str(list(ApiToken.objects.values()))
    assert me_with(secret).json()["username"] == trial_user.username

    client.post(reverse("accounts:revoke-token", args=[ApiToken.objects.get().pk]))
    assert me_with(secret).status_code == 401
    assert me_with(secret).json()["error"]["code"] == "bad_token"


def test_only_its_owner_lists_or_revokes_a_token(api, pages, trial_user, staff_user, outsider):
    made = api(trial_user).post("/api/v1/tokens/", {"name": "script"}).json()
    route, page = f"/api/v1/tokens/{made['id']}/", reverse("accounts:revoke-token", args=[made["id"]])
    assert made["token"] not in api(trial_user).get("/api/v1/tokens/").text
    assert made["id"] not in [token["id"] for token in api(outsider).get("/api/v1/tokens/").json()["results"]]
    assert [api(user).delete(route).status_code for user in (None, outsider, staff_user)] == [401, 404, 404]
    assert [pages(user).post(page).status_code for user in (None, outsider)] == [302, 404]
    assert me_with(made["token"]).status_code == 200
    assert api(trial_user).delete(route).status_code == 204
    assert me_with(made["token"]).status_code == 401


def test_a_deactivated_accounts_token_stops_working(make_user):
    _, secret = services.create_token(user=make_user(is_active=False), name="old")
    assert me_with(secret).status_code == 401


def test_tokens_are_limited_in_number(api, trial_user):
    client = api(trial_user)  # its own token is the first
    replies = [client.post("/api/v1/tokens/", {"name": "more"}) for _ in range(services.MAX_TOKENS)]
    assert [reply.status_code for reply in replies] == [201] * 19 + [400]
    assert "at most 20" in replies[-1].json()["error"]["message"]


def test_settings_are_saved_from_the_page_and_the_api(api, pages, trial_user):
    pages(trial_user).post(reverse("accounts:settings"), {"time_zone": "Europe/Helsinki"})
    me = api(trial_user).get("/api/v1/me/").json()
    assert (me["time_zone"], me["wants_mail"]) == ("Europe/Helsinki", False)
    me = api(trial_user).patch("/api/v1/me/", {"wants_mail": True, "plan": "pro"}).json()
    assert (me["wants_mail"], me["plan"]) == (True, "trial")
    refused = api(trial_user).patch("/api/v1/me/", {"time_zone": "Mars/Olympus"})
    assert (refused.status_code, refused.json()["error"]["field"]) == (400, "time_zone")
