import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.pictures import IN_PLAY, screenshot
from trainer.hands import pictures
from trainer.jobs import preparing
from trainer.jobs.heartbeat import Heartbeat
from trainer.jobs.models import Job, Preparation
from trainer.jobs.worker import work_until_idle


def upload(content):
    return SimpleUploadedFile("table.jpg", content)


def test_a_picture_is_read_and_nothing_is_saved(player, trial_user):
    reply = player.post("/api/v1/pictures/", {"picture": upload(screenshot(IN_PLAY))}, format="multipart")
    assert reply.json()["boards"] == IN_PLAY["boards"]
    assert not trial_user.hands.exists()
    refused = player.post("/api/v1/pictures/", {"picture": upload(b"Me: As")}, format="multipart")
    assert (refused.status_code, refused.json()["error"]["code"]) == (400, "not_a_picture")


def test_a_worker_reads_it_and_the_picture_goes_with_the_job(transactional_db, trial_user):
    Heartbeat(name="one", processes=1).beat()
    content = screenshot(IN_PLAY)
    with preparing.setting(preparing.patience, 0):
        with pytest.raises(preparing.Preparing):
            pictures.read(user=trial_user, upload=upload(content))
        work_until_idle()
        reading = pictures.read(user=trial_user, upload=upload(content))
    assert reading["hand"] == "9h 7h 4c"
    assert not Job.objects.exists()
    assert Preparation.objects.get().reply == reading


def test_a_picture_given_to_the_import_is_sent_to_screenshots(browser):
    page = browser.post("/hands/import/", {"files": upload(screenshot(IN_PLAY))})
    assert "table.jpg: It is a picture. Open it with Screenshots" in page.text


def test_a_position_that_no_game_reaches_is_not_saved_as_a_drill(browser, trial_user):
    cards = {"room": "pineapple", "board": "/ 5h 8c 5d / 2s 3s 5s", "hand": "9h 7h 4c", "opponent": "//", "drill": ""}
    page = browser.post("/solve/pictured/", cards, follow=True)
    assert page.redirect_chain == [("/hands/screenshots/", 302)]
    assert "It was not saved." in page.text
