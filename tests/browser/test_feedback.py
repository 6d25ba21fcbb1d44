from playwright.sync_api import expect

import solver
from tests.browser.helpers import check_page, set_board, waiting_cards
from tests.drills.helpers import saved_spot
from trainer.drills import sessions
from trainer.drills.questions import Item

DEAD_SEVENS = {
    "format": "ultimate",
    "hand": "Td 6h 5c",
    "board": "Ah / 5s / Th 9d 8c",
    "opponents": ["Ks Kc / 7s 7h 7d 3c / 9s"],
}


def test_on_a_phone_the_reason_both_sets_and_the_parts_are_in_view_together(high_roller, phone, sign_in):
    spot = saved_spot(high_roller, DEAD_SEVENS)
    item = Item(spot, suits=spot.position.suits_onto(solver.parse_request(DEAD_SEVENS).position))
    session = sessions.start_list(user=high_roller, title="Dead sevens", items=[item], tag="test")
    sign_in(phone, high_roller).goto(session.get_absolute_url())
    waiting_cards(phone)
    set_board(phone, "Ah / 5s 5c / Th 9d 8c 6h")
    phone.get_by_role("button", name="Check").tap()
    expect(phone.locator("[data-sentence]")).to_contain_text("7♠ 7♥ 7♦ are dead")
    expect(phone.locator("[data-cause] .card.dead")).to_have_count(3)
    last_part, actions = (
        phone.locator("[data-part]").last.bounding_box(),
        phone.locator(".board-actions").bounding_box(),
    )
    assert phone.locator("[data-sentence]").bounding_box()["y"] > 0
    assert last_part["y"] + last_part["height"] <= actions["y"]

    fold = phone.get_by_text("How the hands end")
    phone.route("**/outcomes/*", lambda route: route.abort(), times=1)
    fold.tap()
    expect(phone.locator("[data-load]")).to_contain_text("try again")
    fold.tap()
    fold.tap()
    expect(phone.locator("[data-outcomes]")).to_contain_text("A scoop")
    check_page(phone)
