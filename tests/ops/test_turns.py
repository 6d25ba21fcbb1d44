import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from trainer.ops import turns


def test_a_slow_request_does_not_hold_up_the_next():
    both_inside = threading.Barrier(2, timeout=30)
    serve = turns.taking_turns(lambda environ, start_response: both_inside.wait())
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(serve, [{}, {}], [None, None])) == [0, 1]


def test_requests_take_turns_even_after_one_fails(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 30)
    inside = []

    def application(environ, start_response):
        inside.append(environ["number"])
        threading.Event().wait(0.002)
        company = len(inside)
        inside.pop()
        return company

    serve = turns.taking_turns(application)
    with pytest.raises(KeyError):
        serve({}, None)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda number: serve({"number": number}, None), range(20))) == {1}
