from playwright.sync_api import expect

from tests.browser.helpers import assert_no_sideways_scroll, check_page
from trainer.solves.models import Solve
from trainer.solves.worker import work_until_idle


def pick(page, field, cards):
    page.get_by_role("button", name=f"Pick cards: {field}").tap()
    for card in cards.split():
        page.locator(f'.picker [data-card="{card}"]').tap()


def test_a_position_is_picked_typed_mended_and_solved_on_a_phone(phone, sign_in, trial_user):
    sign_in(phone, trial_user).goto("/solve/")
    pick(phone, "Cards to place", "Kh 9c 4d")
    phone.get_by_text("Boards and dead cards").tap()
    phone.get_by_label("Board of opponent 1", exact=True).fill("top: a♦ mid: 3S,3C bot: Jd Jz")
    pick(phone, "Your board", "Qs")
    for used in ("Kh", "Ad", "3s"):
        expect(phone.locator(f'.picker [data-card="{used}"]')).to_be_disabled()
    for row, cards in (("Middle", "Kc 7c"), ("Bottom", "Ah 8h")):
        phone.get_by_role("radio", name=row).check()
        for card in cards.split():
            phone.locator(f'.picker [data-card="{card}"]').tap()
    check_page(phone)
    phone.get_by_role("radio", name="Quick").check()
    phone.get_by_role("button", name="Solve", exact=True).tap()

    expect(phone.locator(".errorlist")).to_contain_text("Jz")
    expect(phone.get_by_label("Your board", exact=True)).to_have_value("Qs / Kc 7c / Ah 8h")
    phone.get_by_label("Board of opponent 1", exact=True).fill("Ad / 3s 3c / Jd Js")
    phone.get_by_role("button", name="Solve", exact=True).tap()
    expect(phone.get_by_role("progressbar")).to_be_visible()
    work_until_idle()
    expect(phone.locator(".candidate.leader")).to_contain_text("±")
    phone.get_by_role("checkbox").nth(1).check()
    phone.get_by_role("button", name="Compare the ticked sets").tap()
    expect(phone.locator("#comparison")).to_contain_text("Royalties")
    check_page(phone)


def test_the_form_follows_the_format(new_page, sign_in, high_roller):
    page = sign_in(new_page(dark=True), high_roller)
    page.goto("/solve/?board=Qs+/+Kc+7c+/+Ah+8h")
    page.get_by_text("Stack and house rules").click()
    expect(page.get_by_label("The wheel pays")).to_be_hidden()
    page.get_by_label("Format").select_option("deuce")
    expect(page.get_by_label("The wheel pays")).to_have_attribute("placeholder", "4")
    page.get_by_label("Format").select_option("jokers")
    page.get_by_role("button", name="Pick cards: Cards to place").click()
    expect(page.locator('.picker [data-card="X1"]')).to_be_visible()

    page.get_by_label("Format").select_option("taiwanese")
    page.get_by_label("Opponents", exact=True).select_option("5")
    page.get_by_label("Cards to place", exact=True).fill("As Ah Kd Qd 7c 6c 2s")
    page.get_by_role("radio", name="Instant").check()
    page.get_by_role("button", name="Solve", exact=True).click()
    expect(page.locator(".candidate.leader .card")).to_have_count(7)
    assert Solve.objects.get().request["opponents"] == ["//"] * 5
    check_page(page)


def test_seventeen_cards_with_jokers_fit_a_phone(phone, sign_in, high_roller):
    sign_in(phone, high_roller).goto("/solve/?format=jokers")
    phone.get_by_label("Cards to place", exact=True).fill("As Ks Qs 9s 4s Ah Jh Jd 10c 8d 8c 7h 6d 2c joker")
    pick(phone, "Cards to place", "X2 3d")
    expect(phone.locator('[data-preview="hand"] .card')).to_have_count(17)
    assert_no_sideways_scroll(phone)
    phone.get_by_role("radio", name="Quick").check()
    phone.get_by_role("button", name="Solve", exact=True).tap()
    expect(phone.get_by_role("progressbar")).to_be_visible()
    work_until_idle()
    expect(phone.locator(".candidate.leader .discard .card")).to_have_count(4)
    expect(phone.locator(".candidate.leader")).to_contain_text("Stays")
    assert_no_sideways_scroll(phone)
