"""The solver's commands, run as a user runs them."""

import json
import os
import subprocess
import sys

import pytest

import solver
from tests.solver.deals import cases

SETWISE = [sys.executable, "-m", "trainer.cli.main"]
SHOWDOWN = cases("showdowns")[0]["request"]


def run(*arguments, stdin=b"", **environment):
    done = subprocess.run([*SETWISE, *arguments], input=stdin, capture_output=True, env=os.environ | environment)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_solve_prints_a_ranked_table():
    status, out, _ = run("solve", "A♠ A♥ kd 7c 2s", "--effort", "quick")
    best = solver.solve({"hand": "As Ah Kd 7c 2s", "effort": "quick"})["candidates"][0]
    [line] = [line for line in out.splitlines() if line.startswith("1 ")]
    assert status == 0
    assert best["board"] in line and f"{best['ev']:+.2f} ±{best['ci95']:.2f}" in line


def test_solve_has_a_flag_for_each_field():
    request = {
        "format": "ultimate",
        "board": "Qs / Kc 7c / Ah 8h",
        "dead": "2c",
        "stack": 40,
        "rollouts": 20,
        "top": 1,
        "seed": 5,
    }
    lists = {"opponents": ["Ad / 3s 3c / Jd Js", "fantasy:15"], "only": ["Qs / Kc 7c Kh / Ah 8h 9c"]}
    flags = [f"--{name}={value}" for name, value in request.items()]
    flags += [f"--{name.removesuffix('s')}={value}" for name, values in lists.items() for value in values]
    _, out, _ = run("solve", "Kh 9c 4d", *flags, '--house={"middle_trips": 0}', "--json")
    expected = solver.solve(request | lists | {"hand": "Kh 9c 4d", "house": {"middle_trips": 0}})
    assert json.loads(out) | {"seconds": 0} == expected | {"seconds": 0}


def test_score_prints_words_or_json_and_makes_no_data_folder(tmp_path):
    assert json.loads(run("score", *SHOWDOWN["boards"], "--json")[1]) == solver.score(SHOWDOWN)
    assert (
        "ace-high flush (11 in royalties" in run("score", *SHOWDOWN["boards"], SETWISE_DATA=str(tmp_path / "data"))[1]
    )
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["solve", "As As Kd 7c 2s"], "As appears twice"),
        (["solve", "As Ah Kd 7c 2s", "--house", "{oops"], "--house"),
        (["match", "pineapple", "missing.npz"], "missing.npz"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(arguments, named):
    status, out, error = run(*arguments)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert named in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_batch_answers_in_order_and_goes_on_after_bad_lines(encoding):
    good = json.dumps(SHOWDOWN)
    lines = [good, "{oops", "", "[1]", '{"op": "fold"}', '{"hand": "A♠ A♠"}', "[" * 50_000, " " * 200_000 + good, good]
    status, out, _ = run("batch", stdin="\r\n".join(lines).encode(encoding))
    first, *errors, last = map(json.loads, out.splitlines())
    assert (status, first, last) == (0, solver.score(SHOWDOWN), first)
    codes = ["invalid_json", "invalid_json", "unknown_op", "duplicate_card", "invalid_json", "too_long"]
    assert [reply["error"]["code"] for reply in errors] == codes


def test_batch_replies_before_its_input_ends():
    with subprocess.Popen([*SETWISE, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as batch:
        print('{"op": "solve", "hand": "As Ks Qs Js Ts", "effort": "instant", "top": 1}', file=batch.stdin, flush=True)
        assert json.loads(batch.stdout.readline())["candidates"][0]["board"] == "/ / As Ks Qs Js Ts"


def test_match_shows_that_a_formats_own_policy_wins():
    _, out, _ = run("match", "deuce", "pineapple", "--format", "deuce", "--deals", "300")
    won, _, ci95 = out.split()[2:5]
    assert float(won) > float(ci95) > 0
