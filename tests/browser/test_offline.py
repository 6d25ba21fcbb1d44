import re
from datetime import timedelta

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from django.utils import timezone
from playwright.sync_api import expect

from solver.game.suits import relabel_text
from tests.browser.helpers import CHROMIUM, check_page, set_board, settled, waiting_cards
from tests.coaching.helpers import assign, make_set
from tests.drills.helpers import answer_current, board_for
from tests.libraries.helpers import make_library
from tests.servers import require_program, wait_until
from trainer.coaching import classes
from trainer.drills import daily, sessions, spots
from trainer.drills.models import Answer
from trainer.learn.lessons import LESSONS
from trainer.learn.models import FinishedLesson
from trainer.offline import views


def play(page, question, rank=0, reload=False):
    board = relabel_text(str(spots.figures(question.spot).candidates[rank].board), question.suits)
    set_board(page, board, by="keyboard")
    page.keyboard.press("Enter")
    expect(page.locator(".board")).to_have_attribute("data-state", "next")
    if reload:
        page.reload()
    expect(page.locator("[data-feedback] .compare")).to_contain_text("Royalties")
    grade = page.locator("[data-from-device]").get_attribute("data-grade")
    settled(page).keyboard.press("Enter")
    return grade


def test_a_daily_session_offline_across_a_reload(device, session, live_server):
    page, (first, *others) = device, session.questions.all()
    page.goto(session.get_absolute_url())
    expect(page.locator("html")).to_have_attribute("data-stored-hands", "5")

    page.context.set_offline(True)
    grades = [play(page, first, rank=-1, reload=True)]
    page.reload()
    expect(page.locator("[data-stored-drill] [data-count]")).to_have_text("2 of 6")
    expect(page.locator("[data-waiting]")).to_have_text("1 answer waiting to upload.")
    grades += [play(page, question) for question in others]
    waiting_cards(page)
    expect(page.locator("[data-why]")).to_contain_text("You missed this one earlier")
    grades.append(play(page, first))
    expect(page.locator("[data-summary]")).to_contain_text("4 of 5")
    expect(page.locator("[data-waiting]")).to_have_text("6 answers waiting to upload.")
    assert not Answer.objects.exists()

    page.context.set_offline(False)
    expect(page.locator("[data-waiting]")).to_have_count(0)
    assert list(Answer.objects.order_by("id").values_list("grade", flat=True)) == grades
    page.goto("/progress/history/")
    expect(page.locator(".answers li")).to_have_count(6)
    session.refresh_from_db()
    assert session.finished_at

    page.goto("/accounts/logout/")
    page.wait_for_load_state("networkidle")
    page.locator("main").get_by_role("button", name="Sign out").click()
    page.wait_for_url(live_server.url + "/")
    page.wait_for_load_state("networkidle")
    page.goto("/offline/")
    expect(page.locator("[data-drills]")).to_contain_text("No hands are stored")


def test_a_miss_that_the_server_brings_back_in_other_suits_is_graded_offline(device, session):
    page, first = device, session.questions.first()
    session.questions.exclude(pk=first.pk).delete()
    session.kind = "list"
    session.save()
    page.goto(session.get_absolute_url())
    expect(page.locator("html")).to_have_attribute("data-stored-hands", "6")  # with Today's
    set_board(page, board_for(session, "worst"), by="keyboard")
    page.keyboard.press("Enter")
    expect(page.locator("[data-sentence]")).to_be_visible()
    again = session.questions.get(reason="again")
    assert again.position != first.position

    page.context.set_offline(True)
    settled(page).keyboard.press("Enter")
    waiting_cards(page)
    assert play(page, again, rank=-1) == "blunder"
    page.context.set_offline(False)
    wait_until(Answer.objects.filter(question=again).exists, "the upload")
    assert again.answer.yours["board"] == relabel_text(str(spots.figures(again.spot).candidates[-1].board), again.suits)


def test_a_miss_does_not_return_in_a_test_taken_offline(device, session):
    session.kind = "test"
    session.save()
    device.goto(session.get_absolute_url())
    expect(device.locator("html")).to_have_attribute("data-stored-hands", "10")  # with Today's
    device.context.set_offline(True)
    assert play(device, session.questions.first(), rank=-1) == "blunder"
    expect(device.locator("[data-count]")).to_have_text("2 of 5")


def test_online_the_stored_grade_shows_first_and_a_lost_answer_is_kept(
    transactional_db, live_server, open_page, sign_in, make_user
):
    player = make_user(password="a long secret")
    daily.set_routine(user=player, hands=5, library=make_library())
    session = sessions.start_today(user=player)
    page = sign_in(open_page(live_server.url, installed=True), player)
    page.goto(session.get_absolute_url())
    expect(page.locator("html")).to_have_attribute("data-stored-hands", "5")
    drawn = "node => new MutationObserver(() => (window.first ??= node.innerHTML)).observe(node, {childList: true})"
    page.locator("[data-feedback]").evaluate(drawn)
    set_board(page, board_for(session), by="keyboard")
    page.keyboard.press("Enter")
    expect(page.locator("[data-sentence]")).to_be_visible()
    assert "data-from-device" in page.evaluate("window.first")
    settled(page).keyboard.press("Enter")

    page.context.set_offline(True)
    play(page, session.questions.get(number=2))
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.message), dialog.dismiss()))
    page.locator('form[action="/accounts/logout/"]').evaluate("form => form.requestSubmit()")
    assert "1 answer on this device will be lost" in warnings[0]
    page.context.set_offline(False)
    expect(page.locator("[data-waiting]")).to_have_count(0)
    assert Answer.objects.count() == 2


@pytest.fixture
def session(transactional_db, trial_user):
    daily.set_routine(user=trial_user, hands=5, library=make_library())
    return sessions.start_today(user=trial_user)


def stored(page, address):
    page.goto(address)
    expect(page.locator("html")).to_have_attribute("data-stored-hands", re.compile("."))
    return page


def set_any(page):
    top, *others = waiting_cards(page)
    set_board(page, f"{top} / {' '.join(others[:1])} / {' '.join(others[1:])}", by="keyboard")
    page.keyboard.press("Enter")
    expect(page.locator("[data-waiting]")).to_contain_text("1 answer waiting")


@pytest.fixture
def device(session, live_server, open_page, sign_in):
    return sign_in(open_page(live_server.url, phone=True, installed=True), session.user)


def test_a_lesson_is_taken_offline_and_counts_afterwards(device, session):
    first, _, last = LESSONS["rows"].steps
    stored(device, "/").context.set_offline(True)
    device.goto("/course/")
    device.get_by_text("The course").tap()
    check_page(device)
    device.get_by_role("link", name=LESSONS["rows"].title).tap()
    set_board(device, "/ 8h / 2s", by="tap")
    device.get_by_role("button", name="Check").tap()
    expect(device.locator("[data-mark]")).to_contain_text("That set fouls")
    settled(device).get_by_role("button", name="Show me").tap()
    device.get_by_role("button", name="Check").tap()
    expect(device.locator("[data-mark]")).to_contain_text(first.moral)
    device.goto("/course/lessons/rows/?step=3")
    device.get_by_role("button", name=last.answer, exact=True).tap()
    expect(device.locator("[data-waiting]")).to_contain_text("1 answer waiting")
    device.context.set_offline(False)
    expect(device.locator("[data-waiting]")).to_have_count(0)
    assert FinishedLesson.objects.get(user=session.user).slug == "rows"


def test_homework_that_was_never_opened_is_set_offline_and_graded_on_upload(device, session, make_user):
    coach = make_user("pro")
    classroom = classes.open_class(coach=coach, name="Tuesday")
    classes.join(user=session.user, classroom=classroom, name="")
    assignment = assign(classroom, make_set(coach))
    stored(device, "/").context.set_offline(True)
    device.reload()
    device.locator("section", has_text=assignment.title).get_by_role("link", name="Start").tap()
    set_any(device)
    expect(device.locator("[data-ungraded]")).to_be_visible()
    device.context.set_offline(False)
    expect(device.locator("[data-waiting]")).to_have_count(0)
    assert Answer.objects.get(tag=assignment.tag).grade


def test_finish_and_the_misses_work_offline(device, session):
    first = session.questions.first()
    stored(device, session.get_absolute_url()).context.set_offline(True)
    play(device, first, rank=-1)
    device.get_by_role("button", name="Finish").tap()
    expect(device.get_by_role("heading", name="Session ended")).to_be_visible()
    settled(device).get_by_role("link", name="Retry my misses (1)").tap()
    play(device, first, rank=-1)
    expect(device.get_by_role("heading", name="Session complete")).to_be_visible()
    device.context.set_offline(False)
    expect(device.locator("[data-waiting]")).to_have_count(0)
    session.refresh_from_db()
    assert session.finished_at and list(Answer.objects.order_by("id").values_list("is_retry", flat=True)) == [
        False,
        True,
    ]

    for address, button in ((session.get_absolute_url(), "Retry my misses"), ("/practice/", "My misses")):
        device.context.set_offline(False)
        stored(device, "/").goto(address)
        device.context.set_offline(True)
        settled(device).get_by_role("button", name=button).tap()
        expect(device.locator("[data-stored-drill] h1")).to_have_text(button)


# As iOS does: connections close with no event, and there is no AbortSignal.timeout before version 16.
AS_AN_IPHONE = """
delete AbortSignal.timeout;
const open = indexedDB.open.bind(indexedDB), requests = [];
indexedDB.open = (...names) => (requests.push(open(...names)), requests.at(-1));
window.sendToBackground = () => requests.forEach((request) => request.result.close());
"""


def test_an_answer_outlasts_a_closed_store_a_proxys_502_and_a_lapsed_sign_in(device, session, monkeypatch, faults):
    session.user.set_password("a long secret")
    session.user.save()

    def sign_in_by_form():
        device.locator("[name=login]").fill(session.user.username)
        device.locator("[name=password]").fill("a long secret")
        device.locator("[name=password]").press("Enter")

    device.add_init_script(AS_AN_IPHONE)
    device.goto("/accounts/login/")
    sign_in_by_form()
    expect(device.locator("html")).to_have_attribute("data-stored-hands", "5")
    device.evaluate("navigator.serviceWorker.ready.then(() => {})")
    with monkeypatch.context() as proxy:
        proxy.setattr(WSGIHandler, "get_response", lambda *_: HttpResponse("Bad Gateway", status=502))
        device.goto(session.get_absolute_url())
        waiting_cards(device)
        device.evaluate("sendToBackground()")
        set_any(device)
        device.context.clear_cookies()
        device.goto("/offline/")
    device.locator("[data-waiting]").get_by_role("link", name="Sign in").tap()
    expect(device.locator("[name=login]")).to_be_visible()
    expect(device.locator("[data-waiting]")).to_contain_text("1 answer waiting")
    sign_in_by_form()
    expect(device.locator("html")).to_have_attribute("data-stored-hands", re.compile("."))
    assert Answer.objects.count() == 1 and not device.url.endswith("/offline/")
    faults[:] = [fault for fault in faults if not fault.startswith("502")]


def test_an_old_browser_is_told_which_it_needs(phone):
    phone.goto("/accounts/login/")
    expect(phone.locator("#too-old")).to_be_hidden()
    phone.add_init_script("CSS.supports = () => false")
    phone.reload()
    expect(phone.get_by_text("It needs iOS or Safari 16.2")).to_be_visible()


def test_tomorrows_hands_are_there_tomorrow(device, session):
    while session.questions.filter(grade="").exists():
        answer_current(session)
    daily.set_routine(user=session.user, hands=5, library=None)
    stored(device, "/").context.set_offline(True)
    device.clock.set_system_time(timezone.now() + timedelta(days=1))
    device.reload()
    expect(device.locator("[data-drills]")).to_contain_text("0 of 5 hands set")


# Leaves the device as 1.1.0 would have: its answer and its hands have no position.
AS_RELEASED = """async () => {
  const { answers, packs, storedPack } = await import("/static/js/offline/store.js");
  const pack = await storedPack();
  for (const drill of pack.drills) drill.hands = drill.hands.map(({ position, assigned, ...hand }) => hand);
  await packs.put([pack]);
  await answers.put((await answers.all()).map(({ position, assigned, retry, ...answer }) => answer));
}"""


def test_an_answer_waits_through_a_new_release_and_another_account(device, session, sign_in, outsider, monkeypatch):
    stored(device, session.get_absolute_url()).context.set_offline(True)
    set_any(device)
    device.evaluate(AS_RELEASED)
    device.goto("about:blank")
    renamed = views.release() | {"name": "next"}
    monkeypatch.setattr(views, "release", lambda: renamed)
    sign_in(device, outsider).context.set_offline(False)
    stored(device, "/").evaluate("navigator.serviceWorker.ready.then((installed) => installed.update()).then(() => {})")
    wait_until(lambda: device.evaluate("caches.keys()") == ["app-next"], "the new release to replace the old")
    expect(device.locator("[data-waiting]")).to_have_count(0)
    assert not Answer.objects.exists()
    with device.expect_request("**/offline/answers/") as upload:
        stored(sign_in(device, session.user), "/")
    assert Answer.objects.get().user == session.user
    assert upload.value.post_data_json["answers"][0]["position"]["hand"] == session.questions.first().hand


def test_an_answer_waits_through_a_restart(session, browser, live_server, sign_in, tmp_path):
    def start(offline):
        program = str(require_program(*CHROMIUM))
        profile = browser.browser_type.launch_persistent_context(
            tmp_path, executable_path=program, base_url=live_server.url, offline=offline
        )
        return sign_in(profile.new_page(), session.user)

    page = stored(start(offline=False), session.get_absolute_url())
    page.context.set_offline(True)
    set_any(page)
    page.context.close()
    page = start(offline=True)
    page.goto("/")
    expect(page.locator("[data-waiting]")).to_contain_text("1 answer waiting")
    page.context.set_offline(False)
    expect(page.locator("[data-waiting]")).to_have_count(0)
    page.context.close()
    assert Answer.objects.count() == 1
