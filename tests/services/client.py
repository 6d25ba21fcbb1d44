"""A small HTTP client for a running Setwise."""

import json
import time
import urllib.error
import urllib.request
from typing import Any, NamedTuple

from tests.servers import PATIENCE_SECONDS

# These servers are on loopback, where a proxy from the environment would only be in the way.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
FINISHED = ("done", "failed", "cancelled")


class Reply(NamedTuple):
    status: int
    body: Any


class Client:
    def __init__(self, url, token=None):
        self.url = url
        self.headers = {"Authorization": f"Token {token}"} if token else {}

    def call(self, path, body=None, headers=None):
        """GET, or POST if there is a body. A path with no leading slash is under the API."""
        request = urllib.request.Request(
            self.url + (path if path.startswith("/") else f"/api/v1/{path}"),
            None if body is None else json.dumps(body).encode(),
            {"Content-Type": "application/json", **self.headers, **(headers or {})},
        )
        try:
            response = OPENER.open(request, timeout=PATIENCE_SECONDS)
        except urllib.error.HTTPError as refusal:
            response = refusal
        with response:
            content = response.read()
            is_json = response.headers.get_content_type() == "application/json"
            return Reply(response.status, json.loads(content) if is_json else content.decode(errors="replace"))

    def ok(self, path, body=None):
        reply = self.call(path, body)
        assert reply.status < 300, (path, reply)
        return reply.body

    def submit(self, request):
        """Queue a solve and return its id."""
        reply = self.call("solves/", request)
        assert reply.status == 202, reply
        return reply.body["id"]

    def finished(self, solve_id, poll_seconds=0.2):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (solve := self.ok(f"solves/{solve_id}/"))["status"] not in FINISHED:
            assert time.monotonic() < deadline, f"Still waiting after {PATIENCE_SECONDS} seconds: {solve}"
            time.sleep(poll_seconds)
        return solve

    def solves_left(self):
        return self.ok("me/")["solves_left"]

    def drill_once(self):
        """Start a drill of the starter library and answer its first hand. Returns the feedback."""
        drill = self.ok("drills/", {"library": "pineapple"})
        return self.ok(f"drills/{drill['id']}/answers/", {"board": any_opening_set(drill["question"])})


def any_opening_set(question):
    cards = question["hand"].split()
    return f"{cards[0]} / {cards[1]} {cards[2]} / {cards[3]} {cards[4]}"
