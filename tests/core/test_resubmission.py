"""A page's form, sent twice."""

import re
from datetime import timedelta

from django.db.models import F

from trainer.core.models import IdempotentCall
from trainer.plans.services import create_codes


def form_token(client, path):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]}


def redeemed(client):
    sent = {"code": create_codes(plan="pro")[0], **form_token(client, "/account/")}
    assert client.post("/account/", sent).status_code == 302
    return sent


def test_the_second_sending_gets_the_first_ones_page_and_message(pages, trial_user):
    client = pages(trial_user)
    sent = redeemed(client)
    assert client.post("/account/", sent, follow=True).text.count("The code is redeemed") == 1
    # That page used the message up, as a reply that the browser drops does.
    again = client.post("/account/", sent, follow=True).text
    assert "The code is redeemed" in again
    assert "already been used" not in again


def test_a_form_drawn_afresh_or_sent_much_later_is_a_new_request(pages, trial_user):
    client = pages(trial_user)
    sent = redeemed(client)
    assert "already been used" in client.post("/account/", sent | form_token(client, "/account/")).text
    IdempotentCall.objects.update(created_at=F("created_at") - timedelta(minutes=1))
    assert "already been used" in client.post("/account/", sent).text


def test_a_refused_form_is_judged_again(pages, trial_user):
    client = pages(trial_user)
    sent = {"code": "WRONG", **form_token(client, "/account/")}
    assert ["errorlist" in client.post("/account/", sent).text for _ in range(2)] == [True, True]
    assert not IdempotentCall.objects.exists()
