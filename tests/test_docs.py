"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_python_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", COMMANDS, re.DOTALL)
    assert "assert" in example
    exec(example, {})


def test_the_score_example_is_the_hand_that_the_rules_describe():
    [example] = re.findall(r"^setwise (score .*)$", COMMANDS, re.MULTILINE)
    done = subprocess.run([sys.executable, "-m", "trainer.cli.main", *shlex.split(example)], capture_output=True)
    assert b"(10 in royalties, Fantasyland with 14 cards)" in done.stdout
    assert b"(6 in royalties)" in done.stdout
