"""The drill page's weight, and the time to its first hand on slow 4G: `pytest -s benchmarks/phone.py`."""

import statistics
from typing import Any

from playwright.sync_api import sync_playwright

from tests.browser.helpers import CHROMIUM, PHONE
from tests.servers import require_program

pytest_plugins = ["tests.conftest"]

SLOW_4G = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
RUNS = 3
PLAYABLE = """() => document.querySelector('.board[data-state="placing"]') && [
    performance.now(), performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)]"""


def test_first_hand(transactional_db: None, live_server: Any, trial_user: Any, pages: Any) -> None:
    from tests.drills.helpers import daily_openings
    from tests.libraries.helpers import make_library

    make_library()
    url = live_server.url + daily_openings(trial_user).get_absolute_url()
    cookie = pages(trial_user).cookies["sessionid"].value
    runs = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=str(require_program(*CHROMIUM)))
        for _ in range(RUNS + 1):
            page = browser.new_page(service_workers="block", **PHONE)
            page.context.add_cookies([{"name": "sessionid", "value": cookie, "url": url}])
            tools = page.context.new_cdp_session(page)
            tools.send("Network.enable")
            tools.send("Network.emulateNetworkConditions", SLOW_4G)
            page.goto(url, wait_until="commit")
            runs.append(page.wait_for_function(PLAYABLE).json_value())
            page.close()
    milliseconds, size = map(statistics.median, zip(*runs[1:], strict=True))  # the first warms the server
    print(f"Playable after {milliseconds / 1000:.2f} s and {size / 1000:.0f} kB, with an empty cache")
