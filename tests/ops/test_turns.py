import threading

from tests.servers import PATIENCE_SECONDS, wait_until
from trainer.ops import turns


def test_a_slow_request_does_not_hold_up_the_next():
    both_inside, passed = threading.Barrier(2, timeout=PATIENCE_SECONDS), []
    server = turns.Turns(threads=2)
    for caller in ("ann", "bob"):
        server.add(caller, lambda: passed.append(both_inside.wait()))
    wait_until(lambda: len(passed) == 2, "both requests")
    assert sorted(passed) == [0, 1]


def test_a_newcomer_goes_ahead_of_a_flood(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", PATIENCE_SECONDS)
    server, served, door = turns.Turns(threads=4), [], threading.Event()
    server.add("flood", door.wait)
    for caller in ["flood"] * 16 + ["ann"]:
        server.add(caller, lambda caller=caller: served.append(caller))
    door.set()
    wait_until(lambda: len(served) == 17, "every request")
    assert served[0] == "ann"


def test_one_callers_slow_requests_leave_threads_for_others(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0.001)
    server, inside, door = turns.Turns(threads=3), [], threading.Event()
    for _ in range(5):
        server.add("exporter", lambda: (inside.append("exporter"), door.wait()))
    server.add("ann", lambda: inside.append("ann"))
    wait_until(lambda: len(inside) == 3, "three requests to start")
    assert sorted(inside) == ["ann", "exporter", "exporter"]
    door.set()
