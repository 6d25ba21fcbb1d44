import pytest
from playwright.sync_api import expect

from tests.browser.helpers import check_page, set_board, waiting_cards
from tests.coaching.helpers import HANDS, NOTES, make_set
from tests.drills.helpers import board_for
from tests.libraries.helpers import make_library
from trainer.drills.models import DrillSession
from trainer.solves.worker import work_until_idle


@pytest.fixture
def coach(transactional_db, make_user):
    make_library()
    return make_user("trial", username="coach")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def answer(phone, way):
    waiting_cards(phone)
    expect(phone.locator("[data-note]")).to_be_hidden()
    set_board(phone, board_for(DrillSession.objects.get(), way), by="tap")
    phone.locator("[data-submit]").tap()
    expect(phone.locator(".board")).to_have_attribute("data-state", "next")


def test_from_a_new_class_to_a_finished_assignment_and_the_grid(coach, page, phone, sign_in):
    sign_in(page, coach).goto("/classes/")
    page.get_by_label("Name of a new class").fill("Tuesday group")
    press(page, "Open class")
    link = page.get_by_label("The link to join").input_value()

    phone.goto(link)
    expect(phone.get_by_role("heading", name="What your coach will see")).to_be_visible()
    follow(phone, "Sign up to join")
    phone.locator("[name=username]").fill("ann")
    phone.locator("[name=password1]").fill("a long walk to Fantasyland")
    phone.locator("[name=password1]").press("Enter")
    phone.get_by_label("Your name, as your coach knows you").fill("Ann Lee")
    check_page(phone)
    press(phone, "Agree and join")
    expect(phone.get_by_role("heading", name="Tuesday group", exact=True)).to_be_visible()

    follow(page, "Go to study sets")
    page.get_by_label("Name of a new set").fill("Pairs and draws")
    press(page, "Make set")
    follow(page, "A list")
    page.get_by_label("Paste a list").fill(f"{HANDS[0]} # {NOTES[0]}\n{HANDS[1]}")
    press(page, "Add these hands")
    page.get_by_label("Note for position 2").fill(NOTES[1])
    check_page(page)
    press(page, "Assign")
    page.get_by_label("Pass mark").fill("0.1")
    press(page, "Assign")
    expect(page.get_by_role("row", name="Ann Lee")).to_contain_text("Not started")

    phone.goto("/")
    phone.get_by_role("region", name="From your coach").get_by_role("button", name="Start").tap()
    for way, note in (("best", NOTES[0]), ("worst", NOTES[1]), ("best", NOTES[1])):  # the miss comes back
        answer(phone, way)
        expect(phone.locator("[data-note]")).to_contain_text(note)
        phone.locator("[data-submit]").tap()
    work_until_idle()
    follow(phone, "Back to the assignment")
    expect(phone.locator("[data-status]")).to_contain_text("Not passed")
    check_page(phone)

    page.reload()
    miss = DrillSession.objects.get().questions.get(number=2).answer
    row = page.get_by_role("row", name="Ann Lee")
    expect(row).to_contain_text("Not passed")
    expect(row.get_by_role("cell")).to_have_text([f"{miss.loss / 2:.2f}", "0.00", f"{miss.loss:.2f}"])
    check_page(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    assert "Ann Lee" in download.value.path().read_text(encoding="utf-8")
    row.get_by_role("link").last.click()
    page.get_by_label("Add a comment").fill("That top row can only foul.")
    press(page, "Send comment")
    expect(page.get_by_role("button", name="Delete this comment")).to_be_visible()

    phone.goto("/")
    follow(phone, "1 new comment")
    expect(phone.get_by_text("That top row can only foul.")).to_be_in_viewport()

    follow(page, "Pairs and draws")
    press(page, "Make a follow-up set")
    expect(page.get_by_role("heading", name="Follow-up: Pairs and draws")).to_be_visible()
    expect(page.get_by_role("textbox", name="Note for position")).to_have_value(NOTES[1])


def test_a_coach_adds_a_library_hand_and_reorders_a_set_on_a_phone(coach, phone, sign_in):
    make_set(coach, hands=HANDS[:2])
    sign_in(phone, coach).goto(f"/libraries/pineapple/openings/{HANDS[2].replace(' ', '')}/")
    follow(phone, "Add to a study set")
    press(phone, "Continue")
    press(phone, "Add this hand")
    phone.get_by_label("Note for position 3").fill("Typed, and not yet saved.")
    press(phone, "Move position 3 up")
    expect(phone.get_by_label("Note for position 2")).to_have_value("Typed, and not yet saved.")
    second = phone.get_by_role("region", name="Position 2")
    second.get_by_text("The figures").tap()
    expect(second).to_contain_text("Foul")
    check_page(phone)
