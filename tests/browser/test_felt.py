"""The table and deck alone, on a page of the site."""

from playwright.sync_api import expect

from tests.browser.helpers import aim_at, check_page, tap_deck

MOUNT = """async ([table, guided]) => {
    const { Felt, rowOf } = await import("/static/js/felt.js");
    const root = document.createElement("div");
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/static/css/felt.css" });
    await new Promise((onload) => document.head.append(Object.assign(sheet, { onload })));
    document.querySelector("main").replaceChildren(root);
    const inTurn = ({ moves }) => ({ open: [0, 1, 2].map((row) => rowOf(Math.floor(moves.length / 5), row)) });
    window.heard = [];
    window.felt = new Felt(root, { onChange: ({ kind }) => heard.push(kind), ...(guided && { guide: inTurn }) });
    felt.load(table);
}"""
TABLE = {
    "format": "jokers",
    "seats": [{"name": "You"}, {"name": "Left"}, {"name": "Right"}],
    "trays": [{"key": "hand", "label": "To place", "size": 5}, {"key": "dead", "label": "Dead"}],
}


def mount(page, guided=False):
    page.goto("/accounts/login/")
    page.evaluate(MOUNT, [TABLE, guided])


def boards(page):
    return page.evaluate("[0, 1, 2].map((seat) => felt.board(seat))")


def test_cards_go_to_any_seat_and_can_be_swapped_moved_removed_and_undone(phone):
    phone.set_viewport_size({"width": 360, "height": 640})
    mount(phone)
    tap_deck(phone, "Qs Qh 2c 3c")
    aim_at(phone, "2.bottom")
    tap_deck(phone, "X1 9d")
    assert boards(phone) == ["Qs Qh 2c / 3c /", "/ /", "/ / X1 9d"]
    expect(phone.locator('.deck [data-card="Qs"]')).to_be_disabled()
    assert phone.evaluate("document.querySelector('.deck').getBoundingClientRect().bottom + scrollY") <= 640
    check_page(phone)

    phone.locator('.felt [data-card="Qh"]').tap()
    tap_deck(phone, "Kh")
    phone.locator('.felt [data-card="2c"]').tap()
    aim_at(phone, "0.bottom")
    phone.locator('.felt [data-card="9d"]').tap()
    phone.get_by_role("button", name="Remove").tap()
    assert boards(phone) == ["Qs Kh / 3c / 2c", "/ /", "/ / X1"]
    assert phone.evaluate("heard.slice(-3)") == ["swap", "move", "remove"]
    for _ in range(3):
        phone.get_by_role("button", name="Undo").tap()
    assert boards(phone) == ["Qs Qh 2c / 3c /", "/ /", "/ / X1 9d"]


def test_a_guide_passes_the_turn_and_takes_it_back_on_undo(page):
    mount(page, guided=True)
    aim_at(page, "0.bottom")
    page.keyboard.type("asks10s2h3hqd")
    page.locator('[data-place="2.top"]').click(force=True)
    page.keyboard.press("ArrowDown")
    tap_deck(page, "Jc")
    assert boards(page) == ["/ / As Ks Ts 2h 3h", "Qd / Jc /", "/ /"]
    for _ in range(3):
        page.keyboard.press("Backspace")
    tap_deck(page, "4h")
    assert boards(page) == ["/ / As Ks Ts 2h 4h", "/ /", "/ /"]
