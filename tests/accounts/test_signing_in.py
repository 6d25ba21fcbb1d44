from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from trainer.accounts import services
from trainer.accounts.models import SignInLink, User
from trainer.plans.access import access_for
from trainer.plans.services import owner_sign_in_link

PASSWORD = "queens on top 48"


def sign_up(client, **fields):
    return client.post(reverse("account_signup"), {"username": "ann", "password1": PASSWORD, **fields})


def signed_in_as(client):
    return client.get("/api/v1/me/").json().get("username")


def test_sign_up_needs_no_mail_and_starts_the_trial(pages, mailoutbox):
    client = pages()
    assert sign_up(client, time_zone="Asia/Tokyo").status_code == 302
    me = client.get("/api/v1/me/").json()
    assert (me["username"], me["plan"], me["solves_left"], me["time_zone"]) == ("ann", "trial", 25, "Asia/Tokyo")
    assert not mailoutbox


def test_a_time_zone_that_the_browser_makes_up_is_ignored(pages):
    sign_up(pages(), time_zone="../../etc/passwd")
    assert User.objects.get().time_zone == "UTC"


def test_a_name_is_taken_in_any_case_and_the_form_keeps_what_was_typed(pages, make_user):
    make_user(username="Ann")
    page = sign_up(pages(), username="aNN", email="ann@example.com").text
    assert "already exists" in page
    assert 'value="ann@example.com"' in page


@pytest.mark.parametrize("login", ["ann", " ANN ", "Ann@Example.com"])
def test_sign_in_by_name_or_email(pages, login):
    sign_up(pages(), email="ann@example.com")
    client = pages()
    client.post(reverse("account_login"), {"login": login, "password": PASSWORD})
    assert signed_in_as(client) == "ann"


def test_a_password_has_a_longest_length(pages):
    assert "the most is 1,000" in sign_up(pages(), password1=PASSWORD * 70).text


def test_sign_up_can_be_closed(pages, settings):
    settings.SIGNUP_OPEN = False
    sign_up(pages())
    assert not User.objects.exists()


def test_wrong_passwords_lock_the_name_for_a_while(pages, make_user):
    make_user(username="ann", password=PASSWORD)
    client = pages()
    for name in ("ann", "Ann", "ａnn", "aｎn", "ANN"):
        client.post(reverse("account_login"), {"login": name, "password": "wrong"})
    page = client.post(reverse("account_login"), {"login": "ann", "password": PASSWORD})
    assert "5 in 5 minutes" in page.text
    assert (page.status_code, page["Retry-After"]) == (429, "300")
    assert signed_in_as(client) is None


def test_sign_ups_from_one_address_are_limited_whatever_it_says_it_forwards(pages):
    statuses = []
    for number in range(21):
        client = pages()
        client.defaults["HTTP_X_FORWARDED_FOR"] = f"192.0.2.{number}"
        statuses.append(sign_up(client, username=f"ann{number}").status_code)
    assert statuses == [302] * 20 + [429]


def test_the_admin_signs_in_through_the_rate_limited_page(pages):
    assert pages().get("/admin/login/").url.startswith(reverse("account_login"))


def test_without_mail_the_reset_page_says_what_to_do(pages):
    assert "setwise user link" in pages().get(reverse("account_reset_password")).text


def test_the_owners_link_works_once(pages):
    link = owner_sign_in_link()
    first, second = pages(), pages()
    assert first.head(link).status_code == 405
    assert first.get(link).status_code == 302
    assert second.get(link).status_code == 410
    assert (signed_in_as(first), signed_in_as(second)) == ("owner", None)
    owner = User.objects.get()
    assert owner.is_staff
    assert access_for(owner).plan.slug == "high-roller"


def test_a_new_link_replaces_the_last_and_makes_no_second_owner(pages):
    old, new = owner_sign_in_link(), owner_sign_in_link()
    assert (pages().get(old).status_code, pages().get(new).status_code) == (410, 302)
    assert User.objects.count() == 1


def test_a_player_named_owner_does_not_become_one(pages, make_user):
    player = make_user(username="Owner")
    client = pages()
    client.get(owner_sign_in_link())
    player.refresh_from_db()
    assert not player.is_staff
    assert signed_in_as(client).startswith("owner-")


def test_an_expired_link_is_refused(pages, trial_user):
    link = services.create_sign_in_link(user=trial_user)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert pages().get(link).status_code == 410


def test_a_player_who_came_by_link_can_choose_a_new_password(pages, make_user):
    user = make_user(password="the lost one")
    client = pages()
    client.get(services.create_sign_in_link(user=user, forget_password=True))
    form = client.get(reverse("account_change_password")).url
    assert "Set a password" in client.get(form).text
    assert client.post(form, {"password1": PASSWORD, "password2": PASSWORD}).url == reverse("accounts:settings")
    user.refresh_from_db()
    assert user.check_password(PASSWORD)


def test_signing_out_with_no_password_warns_first(pages, make_user):
    sign_out = reverse("account_logout")
    client = pages(make_user())
    assert f'action="{sign_out}"' not in client.get("/pricing/").text
    assert f'href="{sign_out}"' in client.get("/pricing/").text
    assert "has no password" in client.get(sign_out).text
    assert f'action="{sign_out}"' in pages(make_user(password=PASSWORD)).get("/pricing/").text


def test_a_session_from_the_last_release_stays_signed_in(client, trial_user):
    client.force_login(trial_user, backend="allauth.account.auth_backends.AuthenticationBackend")
    assert signed_in_as(client) == trial_user.username
