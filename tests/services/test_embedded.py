"""`setwise start` as a user runs it, through kills, a backup and Ctrl-C."""

import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlencode

import pytest

from solver.game.formats import FORMATS
from tests.servers import wait_until
from tests.services.client import Client
from tests.services.outcomes import (
    SHORT_SOLVE,
    TIMINGS,
    assert_counted_once,
    frozen_in_the_middle,
    let_leases_lapse,
    long_solve,
)
from tests.services.stack import SETWISE, Embedded, clean_environment, is_gone, kill
from trainer.celery import NICENESS


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Embedded(tmp_path_factory.mktemp("odd name; 100% é?"), **TIMINGS) as app:
        yield app


@pytest.fixture(scope="module")
def players(app):
    return app.add_players(10)


@pytest.fixture
def player(players):
    return players.pop()


def answer_count(app):
    return app.query("SELECT count(*) FROM drills_answer")[0][0]


def refusal(*arguments, env):
    done = subprocess.run([*SETWISE, *map(str, arguments)], env=env, capture_output=True, text=True)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def test_a_first_start_serves_pages_drills_and_solves(app):
    player = Client(app.url, app.add_user("ann"))
    assert "Setwise" in player.ok("/")
    assert player.call("/static/css/setwise.css").status == 200
    assert "DEBUG" not in player.call("/no-such-page").body
    assert stat.S_IMODE((app.data / "secret_key").stat().st_mode) == 0o600
    assert player.drill_once()["grade"]
    assert player.finished(player.submit(SHORT_SOLVE))["status"] == "done"
    assert max(child.nice() for child in app.server.pool_children()) >= NICENESS
    assert "Traceback" not in app.server.output
    assert "Warning" not in app.server.output


def test_a_first_start_loads_every_starter_library_whole_and_once(app):
    sizes = app.query(
        "SELECT slug, size, (SELECT count(*) FROM libraries_opening WHERE library_id = library.id)"
        " FROM libraries_library AS library WHERE source = 'starter'"
    )
    assert {slug for slug, size, openings in sizes if size == openings > 0} == set(FORMATS)
    assert "Loaded" not in app.run(*SETWISE, "prepare")


def test_a_killed_pool_child_loses_nothing(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.server, solve) as [child]:
        kill([child])
    let_leases_lapse(app, solve)
    assert_counted_once(app, player, solve)


def test_a_killed_worker_is_replaced_while_practice_goes_on(app, player):
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.server, solve):
        kill(app.server.family()[1:])
    let_leases_lapse(app, solve)
    assert player.drill_once()["grade"]
    assert_counted_once(app, player, solve)


def test_after_killing_everything_a_new_start_resumes_without_waiting_for_leases(app, player):
    player.drill_once()
    answers = answer_count(app)
    solve = player.submit(long_solve())
    with frozen_in_the_middle(app, app.server, solve):
        app.server.kill()
    app.start()
    assert_counted_once(app, player, solve)
    assert answer_count(app) == answers


def test_backup_and_restore_round_trip_while_in_use(app, players, tmp_path):
    player, busy, stop = players.pop(), players.pop(), Event()
    kept = player.finished(player.submit(SHORT_SOLVE))

    def practise():
        while not stop.wait(0.3):
            busy.drill_once()

    with ThreadPoolExecutor() as pool:
        practice = pool.submit(practise)
        try:
            app.run(*SETWISE, "backup", tmp_path / "backup.zip")
        finally:
            stop.set()
        practice.result()
    later = player.submit(SHORT_SOLVE | {"seed": 2})
    app.run(*SETWISE, "restore", tmp_path / "backup.zip")

    assert player.ok(f"solves/{kept['id']}/") == kept
    assert later not in [solve["id"] for solve in player.ok("solves/")["results"]]
    assert player.solves_left() == 24
    assert player.finished(player.submit(SHORT_SOLVE | {"seed": 3}))["status"] == "done"
    assert app.query("PRAGMA integrity_check") == [("ok",)]


def test_a_database_that_is_moved_away_can_be_restored_and_later_writes_last(app, player, tmp_path):
    app.run(*SETWISE, "backup", tmp_path / "backup.zip")
    (app.data / "setwise.sqlite3").rename(tmp_path / "moved.sqlite3")
    refused = player.call("tokens/", {"name": "lost"})
    assert (refused.status, refused.body["error"]["code"], app.health()["status"]) == (503, "database_missing", "down")
    app.run(*SETWISE, "restore", tmp_path / "backup.zip")
    solve = player.finished(player.submit(SHORT_SOLVE))
    app.server.kill()
    app.start()
    assert player.ok(f"solves/{solve['id']}/") == solve
    assert app.query("PRAGMA integrity_check") == [("ok",)]


def test_a_start_that_must_compile_serves_drills_at_once(app, player, tmp_path):
    app.server.kill()
    usual, app.env = app.env, app.env | {"SETWISE_CACHE_DIR": str(tmp_path)}
    cold = app.launch(*SETWISE, "start", "--port", str(app.port))
    try:
        cold.wait_for(app.health, "the first reply")
        drill = player.ok("drills/", {"library": "pineapple"})
        hand, table = drill["question"]["hand"], urlencode({"opponents": drill["question"]["opponents"]}, doseq=True)
        opening = player.ok(f"libraries/pineapple/openings/{hand.replace(' ', '')}/?{table}")
        worst = [each for each in opening["result"]["candidates"] if each["method"] != "estimate"][-1]
        assert player.ok(f"drills/{drill['id']}/answers/", {"board": worst["board"]})["grade"]
        instant = player.call("solves/", {"hand": "Ks Qd 8h 4c 2d", "effort": "instant"})
        assert (instant.status, instant.body["error"]["code"]) == (503, "warming_up")
        family = cold.family()
        assert cold.press_ctrl_c() == 0
        wait_until(lambda: all(map(is_gone, family)), "the compiler to end")
    finally:
        cold.kill()
        app.env = usual
        app.start()


def test_a_second_start_on_the_same_folder_is_refused(app):
    assert "already running" in refusal("start", "--port", 0, env=app.env)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal("start", "--port", port, "--data", tmp_path, env=clean_environment())
    assert f"Port {port} is already in use" in message


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    message = refusal("start", "--port", 0, "--data", tmp_path / "file/data", env=clean_environment())
    assert f"Cannot write to the data folder {tmp_path}/file/data" in message


def test_an_empty_secret_key_is_named(tmp_path):
    (tmp_path / "secret_key").touch()
    assert "secret_key is empty" in refusal("start", "--port", 0, "--data", tmp_path, env=clean_environment())


@pytest.mark.parametrize("value", ["soon", "0"])
def test_a_bad_number_in_the_settings_file_is_named(tmp_path, value):
    (tmp_path / "settings.env").write_text(f"SETWISE_LEASE_SECONDS={value}\n")
    message = refusal("start", "--port", 0, "--data", tmp_path, env=clean_environment())
    assert f"SETWISE_LEASE_SECONDS must be a number above zero, not '{value}'" in message


def test_ctrl_c_in_the_middle_of_a_solve_stops_every_process(app, player):
    with frozen_in_the_middle(app, app.server, player.submit(long_solve())):
        family, before = app.server.family(), app.server.output
    assert app.server.press_ctrl_c() == 0
    wait_until(lambda: all(map(is_gone, family)), "the worker to end")
    assert "Traceback" not in app.server.output.removeprefix(before)
    assert app.server.output.endswith("Setwise has stopped.\n")
