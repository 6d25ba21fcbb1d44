import re

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from trainer.accounts import mail, services
from trainer.accounts.models import ApiToken, User
from trainer.plans import ledger
from trainer.plans.models import LedgerEntry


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


def test_deleting_an_account_takes_its_name_and_removes_its_records(pages, trial_user, outsider):
    for user in (trial_user, outsider):
        ledger.spend(user=user, reference=f"test:{user.pk}", description="A solve")
    client = pages(trial_user)
    assert "Nothing was deleted" in client.post(reverse("accounts:delete"), {"confirmation": "yes"}).text
    assert client.post(reverse("accounts:delete"), {"confirmation": trial_user.username.upper()}).status_code == 302
    assert list(User.objects.all()) == [outsider]
    assert LedgerEntry.objects.get().user == outsider
    assert client.get("/api/v1/me/").status_code == 401


def test_the_api_deletes_an_account(api, trial_user):
    client = api(trial_user)
    assert client.delete("/api/v1/me/").status_code == 400
    assert client.delete(f"/api/v1/me/?confirmation={trial_user.username}").status_code == 204
    assert client.get("/api/v1/me/").status_code == 401


def test_nothing_can_block_the_deletion_of_an_account():
    """Follows every cascade from a user, in every app, looking for a relation that would refuse it."""
    from django.db.models import CASCADE, DO_NOTHING, PROTECT
    from django.db.models.deletion import get_candidate_relations_to_delete

    deleted, blockers = [User], []
    for model in deleted:
        for relation in get_candidate_relations_to_delete(model._meta):
            if relation.on_delete is CASCADE and relation.related_model not in deleted:
                deleted.append(relation.related_model)
            elif relation.on_delete in (PROTECT, DO_NOTHING):
                blockers.append(str(relation.field))
    assert LedgerEntry in deleted
    assert blockers == []


def test_the_admin_deletes_an_account_that_has_a_ledger(pages, staff_user, pro_user):
    ledger.spend(user=pro_user, reference="test:1", description="A solve")
    pages(staff_user).post(reverse("admin:accounts_user_delete", args=[pro_user.pk]), {"post": "yes"})
    assert list(User.objects.all()) == [staff_user]


def test_a_subject_cannot_add_a_header(make_user, settings, mailoutbox):
    settings.MAIL_CONFIGURED = True
    assert mail.notify(user=make_user(email="ann@example.com"), subject="Set\r\nBcc: eve@example.com", body="Hello")
    message = mailoutbox[0].message()
    assert (message["Subject"], message["Bcc"]) == ("Set Bcc: eve@example.com", None)
    assert reverse("accounts:settings") in mailoutbox[0].body


@pytest.mark.parametrize(
    ("configured", "fields"),
    [(False, {"email": "a@example.com"}), (True, {}), (True, {"email": "a@example.com", "wants_mail": False})],
)
def test_mail_goes_only_where_it_is_set_up_and_wanted(make_user, settings, mailoutbox, configured, fields):
    settings.MAIL_CONFIGURED = configured
    assert not mail.notify(user=make_user(**fields), subject="Due", body="Hello")
    assert not mailoutbox
