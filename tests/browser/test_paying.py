"""Paying in a real browser, under the CSP. The stand-in is on another origin, as Stripe is."""

from playwright.sync_api import expect

from tests.billing.fixtures import deliver
from tests.billing.fixtures import shop as shop
from tests.browser.helpers import check_page


def test_buying_changing_and_cancelling(phone, sign_in, trial_user, shop):
    page = sign_in(phone, trial_user)
    page.goto("/pricing/")
    check_page(page)
    page.get_by_role("button", name="Get Pro monthly").click()
    page.get_by_role("button", name="Pay", exact=True).click()
    expect(page.get_by_text("Waiting for Stripe")).to_be_visible()
    expect(page.get_by_role("heading", name="Trial")).to_be_visible()
    deliver(shop)
    expect(page.get_by_text("Pro renews monthly")).to_be_visible()
    expect(page.get_by_text("Waiting for Stripe")).to_be_hidden()
    page.get_by_text("Payments and grants").click()
    expect(page.get_by_text("49.00 USD")).to_be_visible()
    check_page(page)

    for button, outcome in [
        ("Switch to setwise-high-roller-monthly", "High Roller renews monthly"),
        ("Cancel plan", "High Roller is cancelled"),
    ]:
        page.get_by_role("button", name="Manage billing").click()
        page.get_by_role("button", name=button).click()
        page.wait_for_url("**/account/**")
        deliver(shop)
        expect(page.get_by_text(outcome)).to_be_visible()


def test_requesting_a_plan_and_granting_it(new_page, sign_in, free_user, staff_user):
    player, operator = sign_in(new_page(phone=True), free_user), sign_in(new_page(phone=True), staff_user)
    player.goto("/pricing/")
    player.get_by_role("button", name="Request this plan").first.click()
    expect(player.get_by_text("has your request")).to_be_visible()
    operator.goto("/staff/status/")
    check_page(operator)
    operator.get_by_role("button", name="Grant a month").click()
    expect(operator.get_by_text("request for Pro is granted")).to_be_visible()
    player.reload()
    expect(player.get_by_text("of 1,000")).to_be_visible()
