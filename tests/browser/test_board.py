"""The board component alone, on a page of the site."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import check_page, place_anyhow, set_board, settled, waiting_cards

OPENING = {"hand": "Qs Qh 9d 5c 3h", "board": "/ /", "opponents": ["//"]}
STREET = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponents": ["Ad / 3s 3c / Jd Js", "fantasy:14"]}
FANTASY = {"format": "jokers", "hand": "X1 2c As Ks Qs 9s 4s Ah Jh Jd Tc 8d 8c 7h 6d 3d X2", "opponents": ["//"]}
MOUNT = """async () => {
    const { Board } = await import("/static/js/board.js");
    const root = document.createElement("div");
    document.querySelector("main").replaceChildren(root);
    window.sent = [];
    const onSubmit = (text) => sent.push(text);
    window.board = new Board(root, { graded: true, onSubmit, onNext: () => sent.push("next") });
}"""


def mount(page, question):
    page.goto("/accounts/login/")
    page.evaluate(MOUNT)
    return load(page, question)


def load(page, question):
    page.evaluate("question => board.load(question)", question)
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def card(page, name):
    return page.locator(f'.board button[data-card="{name}"]')


def value(page):
    return page.evaluate("board.value")


@pytest.mark.parametrize("by", ["tap", "keyboard", "drag"])
def test_each_way_of_placing_sets_every_kind_of_question(new_page, by):
    page = mount(new_page(phone=by == "tap"), OPENING)
    cases = [
        (OPENING, "Qs Qh / 5c 3h / 9d"),
        (STREET, "Qs 4d / Kc 7c / Ah 8h 9c"),
        (STREET | {"format": "classic", "hand": "Kh"}, "Qs / Kc 7c Kh / Ah 8h"),
        ({"format": "taiwanese", "hand": "As Ah Kd Qd 7c 6c 2s"}, "2s / As Ah / Kd Qd 7c 6c"),
    ]
    for question, board in cases:
        set_board(load(page, question), board, by)
        page.locator("[data-submit]").click()
    assert page.evaluate("sent") == [board for _, board in cases]


def test_the_keyboard_undoes_chooses_refuses_a_full_row_and_moves_on(page):
    mount(page, OPENING)
    press(page, "1", "1", "1", "1", "4", "Enter")
    assert (value(page), page.evaluate("sent")) == ("Qs Qh 9d / /", [])
    expect(page.get_by_text("The top row is full.")).to_be_visible()
    press(page, "Backspace", "ArrowLeft", "2", "3", "2", "Enter", "Enter", "Backspace")
    assert page.evaluate("sent") == [value(page)] == ["Qs Qh / 3h 5c / 9d"]
    page.evaluate("board.offerNext()")
    press(settled(page), "Enter")
    assert page.evaluate("sent")[1:] == ["next"]


def test_taps_and_drags_change_a_set_but_never_a_card_placed_earlier(phone):
    mount(phone, STREET)
    phone.locator('[data-row="top"] .slot').last.tap()
    phone.get_by_role("button", name="Send to bottom").tap()
    assert value(phone) == "Qs Kh / Kc 7c / Ah 8h 9c"
    expect(card(phone, "4d")).to_have_accessible_name("4 of diamonds, discarded")
    card(phone, "Kh").tap()
    assert waiting_cards(phone) == ["Kh", "4d"]
    phone.locator('[data-row="middle"] [data-card="Kc"]').tap()
    assert value(phone) == "Qs / Kc 7c Kh / Ah 8h 9c"
    card(phone, "4d").drag_to(card(phone, "9c"))
    assert value(phone) == "Qs / Kc 7c Kh / Ah 8h 4d"
    card(phone, "4d").drag_to(phone.locator('[data-row="top"]'))
    assert value(phone) == "Qs 4d / Kc 7c Kh / Ah 8h"
    phone.get_by_role("button", name="Undo").tap()
    assert value(phone) == "Qs / Kc 7c Kh / Ah 8h 4d"


def test_a_finger_drags_a_card(phone):
    mount(phone, OPENING)
    touch = phone.context.new_cdp_session(phone)
    start, end = card(phone, "9d").bounding_box(), phone.locator('[data-row="top"] .slot').last.bounding_box()
    for kind, box in (("touchStart", start), ("touchMove", end), ("touchEnd", None)):
        points = [{"x": box["x"] + 20, "y": box["y"] + 20}] if box else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(phone.locator('[data-row="top"] [data-card="9d"]')).to_be_visible()


@pytest.mark.parametrize("dark", [False, True])
def test_seventeen_cards_fit_a_phone(new_page, dark):
    phone = mount(new_page(phone=True, dark=dark), FANTASY)
    phone.get_by_role("button", name="Sort").tap()
    assert waiting_cards(phone)[:4] == ["X1", "X2", "As", "Ah"]
    box = phone.locator("[data-submit]").bounding_box()
    assert box["y"] + box["height"] < phone.viewport_size["height"]
    assert card(phone, "2c").bounding_box()["width"] >= 24
    place_anyhow(phone)
    expect(phone.locator(".hand .discarded")).to_have_count(4)
    check_page(phone)
