"""Retakes the pictures in docs/images/: `python -m scripts.guide_pictures`. Needs the test extras and Chromium.

The history in them is a scripted player's, who picks among the measured sets and gets better over five weeks.
Django's models are imported late, once the temporary data folder is set.
"""

import base64
import os
import random
import shutil
import tempfile
import threading
from datetime import timedelta
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright
from waitress import create_server

from tests.browser.helpers import PHONE, set_board, waiting_cards
from trainer.cli.project import setup_django

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
WIDTH = 1080
DESKTOP = {"viewport": {"width": WIDTH, "height": 800}, "reduced_motion": "reduce"}
DAYS = 35
REST_DAYS = {9, 17, 18, 26}
WARM_UP_RANKS = (0, 0, 1, 0, 2, 0)  # the sets given before the pictured hand
ON_THE_BOARD = {"hand": "Kh 9c 4d", "board": "Qs / Kc 7c / Ah 8h", "opponent": "Ad / 3s 3c / Jd Js"}


def practise(user: Any) -> None:
    from django.utils import timezone

    from tests.drills.helpers import answer_current, daily_openings
    from trainer.drills import daily, questions, spots

    now = timezone.now()
    for back in sorted(set(range(1, DAYS + 1)) - REST_DAYS, reverse=True):
        with mock.patch.object(timezone, "now", return_value=now - timedelta(days=back)):
            session = daily_openings(user)
            while question := questions.current(session):
                slips = random.random() < 0.2 + 0.5 * back / DAYS
                answer_current(
                    session, random.randrange(len(spots.figures(question.spot).measured)) if slips else "best"
                )
    daily.set_routine(user=user, hands=daily.routine_of(user).hands, library=None)


def telling_miss(user: Any) -> tuple[Any, int]:
    """A drill that has reached a hand where one set chases Fantasyland and pays for it, and that set's rank."""
    from tests.drills.helpers import answer_current
    from trainer.drills import sessions, spots
    from trainer.drills.questions import Item
    from trainer.libraries.selectors import starter_library

    def lure(sets: list[Any], rank: int) -> float:
        is_clear = 0.75 <= sets[rank].loss < 2 and not sets[rank].tied
        return sets[rank].fantasy_rate - sets[0].fantasy_rate if is_clear else -1

    found = spots.from_openings(list(starter_library().openings.filter(seat="first")[:300]))
    measured = {spot: spots.figures(spot).measured for spot in found}
    choices = [(lure(sets, rank), spot, rank) for spot, sets in measured.items() for rank in range(len(sets))]
    _, spot, rank = max(choices, key=lambda choice: choice[0])
    hands = [other for other in found if other != spot][:19]
    hands.insert(len(WARM_UP_RANKS), spot)
    session = sessions.start_list(user=user, title="Pineapple openings", items=list(map(Item, hands)), tag="a")
    for hand, given in zip(hands, WARM_UP_RANKS, strict=False):
        answer_current(session, min(given, len(measured[hand]) - 1))
    return session, rank


def snap(page: Page, **options: Any) -> bytes:
    page.evaluate("document.fonts.ready")
    return page.screenshot(**options)


def down_to(page: Page, selector: str) -> bytes:
    """The page from its top to just under an element."""
    box = page.locator(selector).first.bounding_box()
    assert box is not None
    return snap(page, full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + 14})


def side_by_side(browser: Browser, screens: list[bytes]) -> bytes:
    style = "border: 1px solid #c9c5b8; border-radius: 16px"
    images = "".join(
        f'<img style="{style}" src="data:image/png;base64,{base64.b64encode(s).decode()}">' for s in screens
    )
    page = browser.new_page()
    page.set_content(f'<main style="display: inline-flex; gap: 16px">{images}</main>')
    return page.locator("main").screenshot(omit_background=True)


def drill_screens(desktop: Page, phone: Page, user: Any) -> tuple[bytes, list[bytes]]:
    from tests.drills.helpers import board_for

    session, rank = telling_miss(user)
    board = board_for(session, rank)
    for page in (desktop, phone):
        page.goto(session.get_absolute_url())
    for _ in waiting_cards(phone)[:2]:
        phone.keyboard.press("3")
    setting = snap(phone)
    phone.reload()
    for page in (desktop, phone):
        set_board(page, board, by="keyboard")
        page.keyboard.press("Enter")
        page.locator("[data-grade]").wait_for()
    return down_to(desktop, "[data-drill]"), [setting, snap(phone)]


def trainer_screens(phone: Page, user: Any) -> list[bytes]:
    """The third street of a three-handed hand, its showdown and its review. The player slips once."""
    from tests.tables.helpers import ranked_sets
    from trainer.tables.services import open_table

    table = open_table(user=user, bots=2)
    phone.goto(table.get_absolute_url())
    screens = []
    for street in range(5):
        waiting_cards(phone)
        if street == 2:
            screens.append(snap(phone))
        sets = ranked_sets(table.latest_hand().deal.position.to_json())
        set_board(phone, sets[2 if street == 1 else 0], by="keyboard")
        phone.keyboard.press("Enter")
    phone.locator(".hand-over").wait_for()
    screens.append(snap(phone))
    phone.goto(table.latest_hand().finished.get_absolute_url())
    return [*screens, snap(phone)]


def take_pictures(browser: Browser, desktop: Page, phone: Page, user: Any) -> dict[str, bytes]:
    pictures = {}
    desktop.goto("/")
    pictures["today"] = down_to(desktop, "main > .columns")
    desktop.goto("/progress/")
    pictures["progress"] = down_to(desktop, "section:has(h2:text-is('Leaks')) details")
    desktop.goto("/library/")
    pictures["playbook"] = snap(desktop)
    desktop.goto(f"/solve/?{urlencode(ON_THE_BOARD)}")
    pictures["board"] = snap(desktop)
    pictures["drill"], on_a_phone = drill_screens(desktop, phone, user)
    pictures["phone"] = side_by_side(browser, on_a_phone)
    pictures["trainer"] = side_by_side(browser, trainer_screens(phone, user))
    return pictures


def main() -> None:
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        setup_django(Path(folder))
        from django.test import Client

        import solver
        from trainer.libraries.services import load_starter_libraries
        from trainer.plans.services import create_account
        from trainer.rooms.services import choose_room
        from trainer.wsgi import application

        solver.warm_up()
        load_starter_libraries(only="pineapple")
        user = create_account(username="demo", plan="pro")
        choose_room(user=user, room=None)
        practise(user)
        server = create_server(application, host="127.0.0.1", port=0)
        threading.Thread(target=server.run, daemon=True).start()
        url = f"http://127.0.0.1:{server.effective_port}"

        client = Client()
        client.force_login(user)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def signed_in_page(device: dict[str, Any]) -> Page:
            context = browser.new_context(base_url=url, **device)
            context.add_cookies([{"name": name, "value": c.value, "url": url} for name, c in client.cookies.items()])
            return context.new_page()

        IMAGES.mkdir(exist_ok=True)
        for name, picture in take_pictures(browser, signed_in_page(DESKTOP), signed_in_page(PHONE), user).items():
            (IMAGES / f"{name}.png").write_bytes(picture)
            print(f"docs/images/{name}.png  {len(picture) // 1024} kB")


if __name__ == "__main__":
    main()
