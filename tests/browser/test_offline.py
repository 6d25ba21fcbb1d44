from playwright.sync_api import expect

from solver.game.suits import relabel_text
from tests.browser.helpers import set_board, settled, waiting_cards
from tests.drills.helpers import board_for
from tests.libraries.helpers import make_library
from trainer.drills import daily, sessions, spots
from trainer.drills.models import Answer


def play(page, question, rank=0):
    board = relabel_text(str(spots.figures(question.spot).candidates[rank].board), question.suits)
    set_board(page, board, by="keyboard")
    page.keyboard.press("Enter")
    expect(page.locator(".board")).to_have_attribute("data-state", "next")
    expect(page.locator("[data-feedback] .compare")).to_contain_text("Royalties")
    grade = page.locator("[data-from-device]").get_attribute("data-grade")
    settled(page).keyboard.press("Enter")
    return grade


def test_a_daily_session_offline_across_a_reload(transactional_db, live_server, open_page, sign_in, trial_user):
    daily.set_routine(user=trial_user, hands=5, library=make_library())
    session = sessions.start_today(user=trial_user)
    first, *others = session.questions.all()
    page = sign_in(open_page(live_server.url, phone=True, installed=True), trial_user)
    page.goto(session.get_absolute_url())
    expect(page.locator("html")).to_have_attribute("data-stored-hands", "5")

    page.context.set_offline(True)
    grades = [play(page, first, rank=-1)]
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
