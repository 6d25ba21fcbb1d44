import pytest
from playwright.sync_api import expect

from tests.browser.helpers import DESKTOP, check_page
from trainer.accounts.models import User
from trainer.plans import ledger, services


def test_from_sign_up_through_a_code_and_a_token_to_deletion(browser, live_server, transactional_db):
    [code] = services.create_codes(plan="pro")
    with browser.new_context(base_url=live_server.url, timezone_id="Asia/Tokyo", **DESKTOP) as context:
        page = context.new_page()
        page.goto("/accounts/signup/?next=/account/")
        page.get_by_label("Username").fill("ann")
        page.get_by_label("Password").fill("queens on top")
        page.get_by_role("button", name="Sign up").click()
        expect(page.get_by_role("heading", name="Trial")).to_be_visible()
        assert User.objects.get().time_zone == "Asia/Tokyo"

        page.get_by_label("Activation code").fill(code)
        page.get_by_role("button", name="Redeem").click()
        expect(page.get_by_text("of 1,000")).to_be_visible()

        page.get_by_role("link", name="API tokens").click()
        page.get_by_label("Name").fill("laptop")
        page.get_by_role("button", name="Make token").click()
        headers = {"Authorization": f"Token {page.locator('[data-token]').inner_text()}"}
        assert page.request.get("/api/v1/me/", headers=headers).json()["plan"] == "pro"

        page.get_by_role("link", name="Settings").click()
        page.get_by_role("link", name="Delete my account").click()
        page.get_by_label("Type your username").fill("ann")
        page.get_by_role("button", name="Delete my account").click()
        expect(page.get_by_text("are deleted")).to_be_visible()
        assert page.request.get("/api/v1/me/", headers=headers).status == 401


@pytest.mark.parametrize("dark", [False, True])
def test_pages_fit_a_phone_and_are_accessible(new_page, sign_in, pro_user, dark):
    ledger.spend(user=pro_user, reference="test:1", description="Library " + "long" * 20, amount=200)
    ledger.refund(reference="test:1", description="Cancelled", amount=20)
    page = new_page(phone=True, dark=dark)
    for path in ("/accounts/login/", "/accounts/signup/", "/pricing/"):
        page.goto(path)
        check_page(page)
    sign_in(page, pro_user)
    for path in ("/account/", "/account/settings/", "/account/tokens/", "/accounts/password/set/"):
        page.goto(path)
        check_page(page)


def test_the_api_reference_runs_a_request_under_the_csp(page, sign_in, pro_user):
    sign_in(page, pro_user).goto("/api/v1/docs/")
    page.locator("#operations-tag-me").click()
    route = page.locator("#operations-me-me_retrieve")
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    expect(route.locator(".live-responses-table")).to_contain_text(pro_user.username)
