import threading
from types import SimpleNamespace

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


def test_time_used_on_an_idle_server_is_not_held_against_a_caller(monkeypatch):
    now, served = [0.0], []
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0]))
    server, door = turns.Turns(threads=1), threading.Event()

    def ask(caller):
        server.add(caller, lambda: (served.append(caller), now.append(now.pop() + 0.01)))

    for _ in range(50):
        ask("ann")
    server.add("ann", lambda: (served.append("door"), door.wait()))
    wait_until(lambda: "door" in served, "her own requests")
    for caller in [*range(4)] * 20 + ["ann"]:
        ask(caller)
    door.set()
    wait_until(lambda: len(served) == 132, "every request")
    assert served[51:].index("ann") <= 4


def test_one_dear_request_does_not_starve_its_caller_behind_a_stream_of_others(monkeypatch):
    now, served = [0.0], []
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: now[0], thread_time=lambda: now[0]))
    server, others = turns.Turns(threads=1), iter(range(100))

    def serve(caller, seconds):
        served.append(caller)
        now[0] += seconds
        if (other := next(others, None)) is not None:
            server.add(other, lambda: serve(other, 0.02))

    server.add("ann", lambda: (serve("first", 0.1), server.add("ann", lambda: served.append("ann"))))
    wait_until(lambda: len(served) == 102, "every request")
    assert served.index("ann") <= 15
