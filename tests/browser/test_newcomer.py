"""A newcomer's first visit, on what `setwise start` runs: waitress, the embedded broker and a real worker."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import check_page, place_anyhow
from tests.services.fixtures import running_app  # noqa: F401

GRADE = re.compile("Best|Good|Inaccuracy|Mistake|Blunder")


def set_a_hand_and_get_feedback(page):
    place_anyhow(page)
    page.keyboard.press("Enter")
    feedback = page.locator("[data-feedback]")
    expect(feedback).to_contain_text(GRADE)
    return feedback


def go_to(page, section):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=section).click()


def test_a_newcomer_signs_up_drills_browses_and_solves(running_app, open_page):  # noqa: F811
    page = open_page(running_app.url, phone=True)
    page.goto("/")
    set_a_hand_and_get_feedback(page)

    page.get_by_role("link", name="Start free", exact=True).click()
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password").fill("queens up top 42")
    page.get_by_role("button", name="Sign up").click()

    page.get_by_role("button", name="Start today’s session").click()
    feedback = set_a_hand_and_get_feedback(page)
    for part in ("Row", "Royalties", "Fantasyland"):
        expect(feedback).to_contain_text(part)
    page.get_by_role("link", name="Leave, and keep my place").click()

    go_to(page, "Library")
    page.get_by_role("navigation", name="Library").get_by_role("link", name="Solved").click()
    page.get_by_role("link", name="Pineapple starter").first.click()
    page.locator(".opening-tile").first.click()
    expect(page.locator(".candidate").first).to_be_visible()

    go_to(page, "Solve")
    expect(page.get_by_text("25 solves left")).to_be_visible()
    # Three-handed, so that no library has the answer already.
    page.locator('[name="opponents"]').select_option("2")
    page.get_by_text("Type the cards").click()
    page.locator('[name="hand"]').fill("10♠ 9♠ 4d 4c kh")
    page.get_by_role("button", name="Roll out · 1 solve").click()
    expect(page.locator(".candidate").first).to_contain_text("±")
    check_page(page)
    assert running_app.query("SELECT status, origin FROM solves_solve WHERE purpose = ''") == [("done", "worker")]

    go_to(page, "Solve")
    expect(page.get_by_text("24 solves left")).to_be_visible()


def test_the_owners_link_signs_in_once_as_staff_on_the_top_plan(running_app, open_page):  # noqa: F811
    page = open_page(running_app.url, phone=True, dark=True)
    page.goto(running_app.owner_link)
    go_to(page, "Solve")
    expect(page.get_by_text("left on High Roller")).to_be_visible()
    page.goto("/staff/status/")
    expect(page.get_by_text("Everything is running.")).to_be_visible()
    check_page(page)

    stranger = open_page(running_app.url)
    stranger.goto(running_app.owner_link)
    assert stranger.request.get("/api/v1/me/").status == 401
