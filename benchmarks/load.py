"""Many players at their daily session at once, while a library generates: `python -m benchmarks.load`.

Each sends what the page does, signed in by its cookie: the answer with its feedback, the polls for a grade that is too
close to call, and the requests that store hands on the device. They open their sessions first, and then all answer.
The players are threads of this process, so they share the machine with the server.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from itertools import islice
from typing import Any
from uuid import uuid4

import solver
from solver.game.board import Board
from solver.game.cards import cards_of, mask_of
from tests.servers import PATIENCE_SECONDS
from tests.services.stack import AtScale, Embedded, Program, Stack

CORES = os.cpu_count() or 1
RIGHT_SHARE = 2 / 3
JSON = "application/json"
CSRF_SECRET = "a" * 32
# As static/js/grades.js and static/js/offline/device.js have them.
FIRST_POLL_SECONDS, POLL_GROWTH = 0.7, 1.5
FIGURES_AT_ONCE = 5


class Player:
    def __init__(self, url: str, cookie: str, seed: int) -> None:
        self.connection = HTTPConnection(url.removeprefix("http://"), timeout=PATIENCE_SECONDS)
        self.rng = random.Random(seed)
        self.headers = {"Cookie": f"sessionid={cookie}; csrftoken={CSRF_SECRET}", "X-CSRFToken": CSRF_SECRET}
        self.headers |= {"Accept": JSON, "Content-Type": JSON, "Accept-Encoding": "gzip"}
        self.times: dict[str, list[float]] = defaultdict(list)
        self.errors: Counter[str] = Counter()
        self.sheets: dict[str, Any] = {}
        self.best: dict[int, str] = {}  # by the number of the question
        self.session: Any = None

    def call(self, path: str, body: Any) -> tuple[int, Any]:
        """On one connection, which is opened again if the server has closed it, as a browser's is."""
        target = path if path.startswith("/") else f"/api/v1/{path}"
        request = ("GET", target, None) if body is None else ("POST", target, json.dumps(body).encode())
        try:
            self.connection.request(*request, self.headers)
            reply = self.connection.getresponse()
        except ConnectionError:
            self.connection.close()
            self.connection.request(*request, self.headers)
            reply = self.connection.getresponse()
        content = gzip.decompress(reply.read()) if reply.headers["Content-Encoding"] else reply.read()
        return reply.status, json.loads(content) if reply.headers.get_content_type() == JSON else content

    def send(self, name: str, path: str, body: Any = None) -> Any:
        started = time.monotonic()
        try:
            status, reply = self.call(path, body)
            while status == 503 and isinstance(reply, dict) and reply["error"]["code"] == "preparing":
                time.sleep(reply["error"]["retry_after"])
                status, reply = self.call(path, body)
            error = f"HTTP {status}" if status >= 300 else ""
        except (OSError, HTTPException) as failure:
            reply, error = None, type(failure).__name__
        self.times[name].append(1000 * (time.monotonic() - started))
        self.errors.update([error] if error else [])
        return None if error else reply

    def open_session(self) -> None:
        self.send("opening", "/")
        if session := self.send("opening", "today/", {}):
            self.session = session
            self.send("opening", f"/practice/{session['id']}/")
            self.store_hands()

    def store_hands(self) -> None:
        for drill in (self.send("opening", "/offline/pack/", {}) or {}).get("drills", []):
            hands = [hand for hand in drill["hands"] if hand["figures"] and not hand["result"]]
            lacking = iter([hand["place"] for hand in hands if hand["figures"] not in self.sheets])
            while places := list(islice(lacking, FIGURES_AT_ONCE)):
                sheets = self.send("opening", "/offline/figures/", {"ticket": drill["ticket"], "places": places})
                self.sheets |= {sheet["name"]: sheet["best"] for sheet in sheets or []}
            if drill["id"] == self.session["id"]:
                self.best |= {hand["question"]["number"]: self.sheets.get(hand["figures"], "") for hand in hands}

    def drill(self, thought: float) -> None:
        time.sleep(self.rng.uniform(0, thought))
        question = self.session and self.session["question"]
        while question:
            answer = {"board": self.set_for(question), "number": question["number"], "seconds": thought}
            path = f"drills/{self.session['id']}/answers/?html=1"
            if not (graded := self.send("answer", path, answer | {"client_id": str(uuid4())})):
                return
            moves_on_at = time.monotonic() + self.rng.uniform(0.5, 1.5) * thought
            question = graded["question"]
            wait = FIRST_POLL_SECONDS
            while graded["provisional"] and time.monotonic() + wait < moves_on_at:
                time.sleep(wait)
                graded = self.send("poll", f"answers/{graded['id']}/?html=1&settled=1") or graded
                wait *= POLL_GROWTH
            time.sleep(max(moves_on_at - time.monotonic(), 0))

    def set_for(self, question: dict[str, Any]) -> str:
        """The best that the device has stored, or else any."""
        if (best := self.best.get(question["number"])) and self.rng.random() < RIGHT_SHARE:
            return best
        fields = ("format", "house", "hand", "board", "dead", "opponents")
        position = solver.parse_request({name: question[name] for name in fields}).position
        if not position.in_fantasy:
            return str(self.rng.choice(position.placements()))
        cards = cards_of(position.hand)
        return str(Board(mask_of(cards[:3]), mask_of(cards[3:8]), mask_of(cards[8:13])))


def generated(app: Stack) -> int:
    rows = "SELECT count(*) FROM libraries_opening o JOIN libraries_library l ON l.id = o.library_id"
    return app.query(f"{rows} WHERE l.owner_id IS NOT NULL")[0][0]


def measure(name: str, app: Stack, arguments: argparse.Namespace) -> None:
    [generator] = app.add_players(1, "high-roller")
    cookies = app.run(sys.executable, "-m", "tests.services.make_players", arguments.players, "pro", "browser").split()
    players = [Player(app.url, cookie, seed) for seed, cookie in enumerate(cookies)]
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(Player.open_session, players))
    generator.ok("libraries/", {"name": "Load", "format": "pineapple", "size": 1000, "effort": "standard"})
    started = time.monotonic()
    with ThreadPoolExecutor(len(players)) as pool:
        list(pool.map(lambda player: player.drill(arguments.thought), players))
    seconds, errors = time.monotonic() - started, sum((player.errors for player in players), Counter())
    print(f"{name}: {seconds:.0f} seconds, errors {dict(errors) or 0}, {generated(app)} openings generated")
    for kind in ("answer", "poll", "opening"):
        if len(times := [each for player in players for each in player.times[kind]]) > 1:
            median, high = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"  {kind:<8}{len(times):>6} requests, median {median:.0f} ms, 95th percentile {high:.0f} ms")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--players", type=int, default=50)
    options.add_argument("--thought", type=float, default=1.0, help="mean seconds between a player's answers")
    options.add_argument("--mode", choices=["embedded", "scale"], help="default: both")
    arguments = options.parse_args()
    Program.separation = {"process_group": 0}  # one session, as under one supervisor, where workers give way to pages
    print(f"{arguments.players} players on {CORES} cores")
    if arguments.mode != "scale":
        with tempfile.TemporaryDirectory() as folder, Embedded(folder, processes=CORES) as embedded:
            measure("Embedded", embedded, arguments)
    if arguments.mode != "embedded":
        with tempfile.TemporaryDirectory() as folder, AtScale(folder, processes=CORES) as at_scale:
            at_scale.add_worker(processes=CORES)
            measure("At scale", at_scale, arguments)


if __name__ == "__main__":
    main()
