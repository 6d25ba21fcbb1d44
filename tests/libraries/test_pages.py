import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.libraries.helpers import make_library
from trainer.libraries.models import Library
from trainer.plans import ledger
from trainer.plans.access import access_for
from trainer.solves.models import Solve
from trainer.solves.worker import work_until_idle

HAND = "openings/AsAhKd7c2s/"
READS = ["", "patterns/", "about/", "progress/", "export.json", "export.csv", HAND, f"{HAND}compare/"]
POSTS = [f"{HAND}solve/", f"{HAND}roll-out/", "cancel/", "resume/", "delete/"]
ORDER = {"format": "pineapple", "source": "deal", "size": 2, "effort": "quick", "seed": 4}


def quote_in(response):
    return re.search(r'name="accept" value="(\w+)"', response.text)[1]


def test_each_page_as_visitor_outsider_classmate_and_owner(pages, private, high_roller, outsider, classmate_of):
    base = private.get_absolute_url()
    assert all("login" in pages().post(base + path).url for path in POSTS)
    for user in (None, outsider, classmate_of(high_roller)):
        assert {pages(user).get(base + path).status_code for path in READS} == {404}
        assert pages(user).post(f"{base}about/", {"name": "Taken"}).status_code == 404
        assert private.slug not in pages(user).get("/libraries/").text
    assert {pages(outsider).post(base + path).status_code for path in POSTS} == {404}
    assert {pages(high_roller).get(base + path).status_code for path in READS} == {200}
    assert {pages(high_roller).post(base + path).status_code for path in POSTS} == {302}
    assert not Library.objects.exists()


def test_a_library_outside_the_plan_is_listed_and_says_which_plan_has_it(pages, starter, trial_user):
    make_library("taiwanese")
    assert "Not in your plan" in pages(trial_user).get("/libraries/").text
    refused = pages(trial_user).get("/libraries/taiwanese/")
    assert (refused.status_code, "High Roller includes it" in refused.text) == (402, True)
    assert pages().get("/libraries/pineapple/").status_code == 200
    assert pages(trial_user).post("/libraries/pineapple/about/", {"name": "Mine"}).status_code == 404


@pytest.mark.parametrize("typed", ["ac ad kh 7s 2c", "7♠ A♣, A♦ K♥ 2♣", "AcAdKh7s2c"])
def test_typed_cards_land_on_their_opening_in_those_suits(pages, starter, typed):
    page = pages().get("/libraries/find/", {"hand": typed}, follow=True)
    assert page.redirect_chain == [("/libraries/pineapple/openings/AdAcKh7s2c/", 302)]
    assert page.context["shown"].opening == starter.openings.first()
    assert page.context["shown"].result.request.to_json()["hand"] == "Ad Ac Kh 7s 2c"


def test_every_link_in_the_list_leads_to_its_opening(pages, starter):
    for opening in pages().get("/libraries/pineapple/").context["openings"]:
        assert pages().get(opening.get_absolute_url()).context["shown"].opening == opening


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"hand": "As As Kd 7c 2s"}, "As appears twice"),
        ({"hand": "As Ah Kd 7c"}, "4 cards"),
        ({"hand": "As Ks Qs Js Ts 9s 8s 7s 6s 5s 4s 3s 2s Ah"}, "An opening has 5 cards"),
        ({"hand": "As Ah Kd 7c 2s", "opponent": "Ks / 7d /"}, "has 2 cards"),
    ],
)
def test_a_bad_search_names_the_fault_and_keeps_the_text(pages, starter, query, says):
    page = pages().get("/libraries/find/", query)
    assert (page.status_code, says in page.text) == (400, True)
    assert all(f'value="{text}"' in page.text for text in query.values())


def test_an_unsolved_opening_is_marked_and_free_accounts_cannot_solve_it(pages, starter, free_user):
    path = "/libraries/pineapple/openings/JcJd9h4s3s/"
    assert "Not solved yet" in pages(free_user).get(path).text
    assert pages(free_user).post(f"{path}solve/").status_code == 402
    assert not Solve.objects.exists()


def test_two_estimates_of_an_unsolved_opening_are_compared_and_solved(pages, starter, trial_user):
    client, path = pages(trial_user), "/libraries/pineapple/openings/JcJd9h4s3s/"
    sets = ["Jd Jc / 9h / 4s 3s", "/ 4s 3s / Jd Jc 9h"]
    assert client.get(f"{path}compare/", {"set": sets}).text.count(">Estimate</span>") == 2
    assert client.post(f"{path}roll-out/", {"set": sets}).status_code == 409
    client.post(f"{path}solve/", {"set": sets})
    assert (Solve.objects.get().request["only"], Solve.objects.get().effort) == (sets, "standard")


def test_an_opening_rolled_out_further_links_to_that_solve_for_its_owner_alone(pages, starter, trial_user, outsider):
    path = f"/libraries/pineapple/{HAND}"
    url = pages(trial_user).post(f"{path}solve/").url
    assert Solve.objects.get().effort == "standard"
    work_until_idle()
    assert f'href="{url}"' in pages(trial_user).get("/libraries/pineapple/openings/AdAcKh7s2c/").text
    assert f'href="{url}"' not in pages(outsider).get(path).text


def test_an_unknown_filter_is_named_and_the_rest_apply(pages, starter):
    page = pages().get("/libraries/pineapple/", {"theme": "nope", "seat": "button", "page": "9" * 30, "pattern": "x"})
    assert [opening.seat for opening in page.context["openings"]] == ["button"]
    assert "Choose one of those listed" in page.text
    assert "no such pattern" in page.text


def test_the_number_of_queries_does_not_grow_with_the_list(pages, starter, trial_user):
    client, counts = pages(trial_user), set()
    for query in ("?seat=button", "?seat=first", ""):
        with CaptureQueriesContext(connection) as queries:
            client.get(f"/libraries/pineapple/{query}")
        counts.add(len(queries))
    assert len(counts) == 1


def test_a_bad_set_is_named_on_the_compare_page(pages, starter):
    page = pages().get(f"/libraries/pineapple/{HAND}compare/", {"first": "As Ah / Kd / 7c 3s"})
    assert (page.status_code, "it has no 3s" in page.text) == (400, True)


def test_generate_spends_only_what_was_quoted_and_only_once(pages, high_roller):
    client = pages(high_roller)
    quote = quote_in(client.post("/libraries/generate/", ORDER))
    changed = client.post("/libraries/generate/", ORDER | {"size": 9, "accept": quote})
    assert "nothing was spent" in changed.text
    assert access_for(high_roller).solves_left == 10_000
    for _ in range(2):
        assert (
            client.post("/libraries/generate/", ORDER | {"accept": quote}).url
            == Library.objects.get().get_absolute_url()
        )
    assert access_for(high_roller).solves_left == 9_998


def test_a_quote_beyond_the_solves_left_cannot_be_accepted(pages, high_roller):
    ledger.spend(user=high_roller, reference="earlier", description="Earlier solves", amount=9_999)
    page = pages(high_roller).post("/libraries/generate/", ORDER).text
    assert "more solves than you have left" in page
    assert 'name="accept"' not in page


def test_an_uploaded_list_is_kept_with_its_bad_lines_listed(pages, high_roller):
    upload = SimpleUploadedFile("hands.csv", "hand;note\r\nAs Ah Kd 7c 2s;ok\r\nAs Ah Kd 7c 1s;\r\n".encode("utf-16"))
    page = pages(high_roller).post("/libraries/generate/", ORDER | {"source": "list", "file": upload})
    assert (page.status_code, [bad["line"] for bad in page.context["bad_lines"]]) == (400, [3])
    assert "As Ah Kd 7c 2s;ok" in page.text


def test_generate_is_refused_below_high_roller(pages, pro_user):
    assert pages(pro_user).get("/libraries/generate/").status_code == 402


def test_a_name_with_markup_stays_text(pages, private, high_roller):
    client, base = pages(high_roller), private.get_absolute_url()
    client.post(f"{base}about/", {"name": "<b>x</b>"})
    for path in ("/libraries/", base, f"{base}about/", f"{base}patterns/", base + HAND):
        page = client.get(path).text
        assert "&lt;b&gt;x" in page
        assert "<b>x" not in page


def test_the_import_page_marks_the_library_and_names_a_bad_file(pages, starter, trial_user):
    client = pages(trial_user)
    content = b"".join(client.get("/libraries/pineapple/export.json").streaming_content)
    refused = client.post("/libraries/import/", {"file": SimpleUploadedFile("cut.json", content[:-9])})
    assert (refused.status_code, "Nothing was imported" in refused.text) == (400, True)
    imported = client.post("/libraries/import/", {"file": SimpleUploadedFile("whole.json", content)})
    assert "Imported figures" in client.get(imported.url + HAND).text


def test_staff_can_see_and_delete_a_library_in_the_admin(pages, private, make_user):
    client = pages(make_user(staff=True, is_superuser=True))
    base = f"/admin/libraries/library/{private.pk}/"
    assert private.slug in client.get(f"{base}change/").text
    assert client.post(f"{base}delete/", {"post": "yes"}).status_code == 302
    assert not Library.objects.exists()
