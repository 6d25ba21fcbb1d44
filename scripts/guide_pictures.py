"""Retakes the pictures in docs/images/: `python -m scripts.guide_pictures`. Needs the test extras and Chromium.

The history in them is a scripted player's, who picks among the measured sets and gets better over five weeks.
"""

import os
import random
import shutil
import tempfile
import threading
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import mock

from playwright.sync_api import Page, sync_playwright
from waitress import create_server

from tests.browser.helpers import PHONE, set_board, waiting_cards
from trainer.cli.project import setup_django

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
DESKTOP = {"viewport": {"width": 1120, "height": 720}, "reduced_motion": "reduce"}
DAYS = 35
REST_DAYS = {9, 17, 18, 26}


def practise(user: Any) -> None:
    from django.utils import timezone

    from tests.drills.helpers import answer_current
    from trainer.drills import questions, sessions, spots

    now = timezone.now()
    for back in sorted(set(range(1, DAYS + 1)) - REST_DAYS, reverse=True):
        with mock.patch.object(timezone, "now", return_value=now - timedelta(days=back)):
            session = sessions.start_today(user=user)
            while question := questions.current(session):
                slips = random.random() < 0.2 + 0.5 * back / DAYS
                answer_current(session, random.randrange(len(spots.candidates(question.spot))) if slips else "best")


def telling_miss(user: Any) -> tuple[Any, int]:
    """A drill whose first hand has a set that reaches for Fantasyland and pays for it, and that set's rank."""
    from trainer.drills import sessions, spots
    from trainer.libraries.selectors import starter_library

    def lure(sets: list[dict[str, Any]], rank: int) -> float:
        return sets[rank]["fantasy_rate"] - sets[0]["fantasy_rate"] if sets[rank]["loss"] > 0.5 else -1

    unseen = starter_library().openings.exclude(key__in=user.reviews.values("key")).filter(seat="first")
    found = spots.from_openings(list(unseen[:200] or starter_library().openings.all()[:200]))
    measured = [(spot, spots.candidates(spot)) for spot in found]
    choices = [(lure(sets, rank), spot, rank) for spot, sets in measured for rank in range(len(sets))]
    _, spot, rank = max(choices, key=lambda choice: choice[0])
    items = [sessions.Item(each) for each in [*found[:6], spot, *found[6:19]]]
    return sessions.start_list(user=user, title="Pineapple openings", items=items, tag="pictures"), rank


def take_pictures(desktop: Page, phone: Page, user: Any) -> None:
    from tests.drills.helpers import answer_current, board_for

    def save(page: Page, name: str, **options: Any) -> None:
        page.evaluate("document.fonts.ready")
        page.screenshot(path=IMAGES / f"{name}.png", **options)

    desktop.goto("/")
    save(desktop, "today", clip={"x": 0, "y": 0, "width": 1120, "height": 640})
    desktop.goto("/progress/")
    save(desktop, "progress", full_page=True, clip={"x": 0, "y": 60, "width": 1120, "height": 1000})

    session, rank = telling_miss(user)
    for how in ("best", "best", 1, "best", 1, "best"):
        answer_current(session, how)
    board = board_for(session, rank)
    for page in (desktop, phone):
        page.goto(session.get_absolute_url())
    for _ in waiting_cards(phone)[:2]:
        phone.keyboard.press("3")
    save(phone, "setting")
    phone.reload()
    for page, name in ((desktop, "drill"), (phone, "feedback")):
        set_board(page, board, by="keyboard")
        page.keyboard.press("Enter")
        page.locator("[data-grade]").wait_for()
        save(page, name)


def main() -> None:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        setup_django(Path(folder))
        from django.test import Client

        from trainer.libraries.services import load_starter_libraries
        from trainer.plans.services import create_account
        from trainer.wsgi import application

        load_starter_libraries()
        user = create_account(username="demo", plan="pro")
        practise(user)
        server = create_server(application, host="127.0.0.1", port=0)
        threading.Thread(target=server.run, daemon=True).start()
        url = f"http://127.0.0.1:{server.effective_port}"

        client = Client()
        client.force_login(user)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = []
        for device in (DESKTOP, PHONE):
            context = browser.new_context(base_url=url, **device)
            context.add_cookies([{"name": name, "value": c.value, "url": url} for name, c in client.cookies.items()])
            pages.append(context.new_page())
        take_pictures(*pages, user)


if __name__ == "__main__":
    main()
