"""Checks that every page must pass, and ways to set cards on the board."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# The shell has no window to make, so it takes half the time.
CHROMIUM = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
DESKTOP = {"viewport": {"width": 1200, "height": 860}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
ROWS = ("top", "middle", "bottom")


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        f"{found['id']}: {node['html'][:160]} {node.get('failureSummary', '')[:240]}"
        for found in violations
        if found["impact"] in ("serious", "critical")
        for node in found["nodes"][:3]
    ]


def assert_accessible(page):
    findings = serious_findings(page)
    assert not findings, findings


def assert_no_sideways_scroll(page):
    # A phone widens its layout to fit, so the page's own clientWidth would always agree.
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"{page.url} is {width} px wide"


def check_page(page):
    assert_no_sideways_scroll(page)
    assert_accessible(page)


def waiting_cards(page):
    """The cards still in the hand, once the board takes them."""
    expect(page.locator('.board[data-state="placing"]')).to_be_visible()
    return page.locator(".hand [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")


def set_board(page, board, by="click"):
    """Places the hand's cards as in `board`, by "click", "tap", "keyboard" or "drag". It does not submit."""
    row_of = {card: row for row, cards in enumerate(board.split("/")) for card in cards.split()}
    hand = waiting_cards(page)
    for card in hand:
        row = row_of.get(card)
        if by == "keyboard":
            page.keyboard.press("4" if row is None else str(row + 1))
        elif row is not None:
            source, target = page.locator(f'.hand [data-card="{card}"]'), page.locator(f'[data-row="{ROWS[row]}"]')
            if by == "drag":
                source.drag_to(target)
            else:
                getattr(source, by)()
                getattr(target, by)()
    expect(page.locator(".board")).to_have_attribute("data-state", "ready")


def place_anyhow(page):
    """Fills the board by keyboard from the bottom up. It does not submit."""
    waiting_cards(page)
    while page.locator('.board[data-state="placing"]').count():
        row = page.locator(".row.open").last.get_attribute("data-row")
        page.keyboard.press(str(ROWS.index(row) + 1))


def _press(locator, **options):
    (locator.tap if locator.page.evaluate("navigator.maxTouchPoints") else locator.click)(**options)


def aim_at(page, place):
    """Aims the felt at a place, such as "0.top" or a tray's key."""
    target = page.locator(f'[data-place="{place}"]')
    if "aimed" not in target.get_attribute("class"):
        box = target.bounding_box()
        _press(target, position={"x": box["width"] - 8, "y": box["height"] / 2})  # clear of its cards


def tap_deck(page, cards):
    for card in cards.split():
        _press(page.locator(f'.deck [data-card="{card}"]'))


def settled(page):
    """Waits out the moment in which Enter, or a tap at the same place, would count as a double."""
    expect(page.locator(".tap-shield")).to_have_count(0)
    return page
