import base64
import re

from playwright.sync_api import expect

from benchmarks.pictures.tables import label
from tests.browser.helpers import aim_at, check_page, settled, tap_deck
from tests.pictures import IN_PLAY, SHOWDOWN, screenshot
from tests.solver.histories import FINISHED, OWN_ORDER, hand_of
from trainer.drills.models import Review
from trainer.hands import services
from trainer.hands.games import game_of
from trainer.hands.models import Hand

AS_FILE = "data => new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], 'table.jpg', {type: 'image/jpeg'})"
MY_DRAWS = "4s 2s 3d  Tc 7s 6h  6d 3c Jd  7c 2d"


def chosen(*contents):
    return [{"name": f"{at}.jpg", "mimeType": "image/jpeg", "buffer": each} for at, each in enumerate(contents, 1)]


def file_in(page, dealt):
    return page.evaluate_handle(AS_FILE, base64.b64encode(screenshot(dealt)).decode())


def tap_felt(page, cards):
    for card in cards.split():
        page.locator(f'.felt [data-card="{card}"]').tap()


def test_screenshots_are_checked_one_by_one_and_graded_from_a_few_taps(phone, sign_in, trial_user):
    lacking = label([SHOWDOWN["boards"][0].replace("3h", ""), SHOWDOWN["boards"][1]], [], SHOWDOWN["discards"])
    sign_in(phone, trial_user).goto("/hands/")
    phone.get_by_role("link", name="Screenshots").tap()
    expect(phone.get_by_text("Read your screenshots")).to_be_visible()
    check_page(phone)
    phone.get_by_label("Choose pictures").set_input_files(chosen(b"junk", screenshot(lacking), screenshot(IN_PLAY)))
    expect(phone.get_by_role("alert").first).to_contain_text("not a picture")
    phone.get_by_role("button", name="Next picture").tap()

    expect(phone.locator(".felt-prompt")).to_contain_text("Opponent: 1 card to go")
    phone.get_by_label("Room", exact=True).select_option("progressive")
    phone.get_by_label("You act").select_option(label="Second")
    aim_at(phone, "0.top")
    tap_deck(phone, "3h")
    check_page(phone)
    phone.get_by_role("button", name="Tap my order").tap()
    tap_felt(phone, "Qs")
    phone.get_by_role("button", name="Undo").tap()
    tap_felt(phone, MY_DRAWS[:12])
    phone.reload()
    tap_felt(phone, MY_DRAWS[12:])
    assert not Hand.objects.exists()
    phone.get_by_role("button", name="Save and grade").tap()
    expect(phone.get_by_text("Hand 1 is saved")).to_be_visible()
    assert Hand.objects.get().record == hand_of(OWN_ORDER).record

    expect(phone.get_by_role("group", name="In your hand").locator(".card")).to_have_count(3)
    settled(phone).get_by_role("button", name="Save as a drill").tap()
    expect(phone.get_by_text("Read your screenshots")).to_be_visible()
    assert Review.objects.count() == 1


def test_a_pasted_picture_opens_on_the_board_and_a_dropped_one_counts_at_once(page, sign_in, trial_user):
    held = """(node, [file, type]) => {
        const data = new DataTransfer();
        data.items.add(file);
        node.dispatchEvent(Object.assign(new Event(type, {bubbles: true}), {clipboardData: data, dataTransfer: data}));
    }"""
    sign_in(page, trial_user).goto("/hands/import/")
    page.route("**/api/v1/pictures/", lambda route: route.abort(), times=1)
    page.locator("main").evaluate(held, [file_in(page, IN_PLAY), "paste"])
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="Open on the board")).to_be_visible()
    check_page(page)
    page.get_by_role("button", name="Another board is mine").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Open on the board").click()
    expect(page).to_have_url(re.compile(r"/solve/\?.*hand=9h\+7h\+4c.*dead=Jd"))
    expect(page.get_by_role("button", name="Set it yourself")).to_be_visible()

    page.goto("/hands/")
    page.locator("main").evaluate(held, [file_in(page, SHOWDOWN), "drop"])
    settled(page).get_by_role("button", name="Save the result").click()
    expect(page.get_by_text("Hand 1 is saved")).to_be_visible()
    assert not Hand.objects.get().decisions.exists()
    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.get_by_text("Read your screenshots")).to_be_visible()


def test_a_picture_is_shared_to_the_installed_app(transactional_db, live_server, open_page, sign_in, trial_user):
    phone = sign_in(open_page(live_server.url, phone=True, installed=True), trial_user)
    phone.goto("/hands/new/")
    phone.evaluate("navigator.serviceWorker.ready")
    phone.reload()
    share = """async (file) => {
        const manifest = await (await fetch(document.querySelector("link[rel=manifest]").href)).json();
        const {action, method, enctype, params} = manifest.share_target;
        const [form, input] = ["form", "input"].map((tag) => document.createElement(tag));
        const data = new DataTransfer();
        data.items.add(file);
        form.append(Object.assign(input, {type: "file", name: params.files[0].name}));
        input.files = data.files;
        document.body.append(Object.assign(form, {action, method, enctype}));
        form.submit();
    }"""
    phone.evaluate(share, file_in(phone, SHOWDOWN))
    phone.get_by_role("button", name="Save the result").tap()
    expect(phone.locator(".shown-seat .card")).to_have_count(26)
    expect(phone).to_have_url(re.compile(r"/hands/\d+/$"))
    phone.goto("/hands/screenshots/")
    expect(phone.get_by_text("Read your screenshots")).to_be_visible()


def test_a_saved_result_is_given_its_order_later(phone, sign_in, trial_user):
    hand = services.enter(user=trial_user, text=FINISHED, game=game_of(trial_user)).hand
    sign_in(phone, trial_user).goto(hand.get_absolute_url())
    phone.get_by_role("link", name="Tap your order").tap()
    tap_felt(phone, "4s 2s Tc 7s 6d 3c 7c 2d")
    phone.get_by_role("button", name="Save and review").tap()
    expect(phone.locator(".replay .grade")).to_have_count(5)
