import io
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.pictures.tables import WEAR, label
from solver import InputError
from solver.pictures import files
from solver.pictures.cards import Seen
from solver.pictures.classifier import FEATURES, OTHER
from solver.pictures.reading import read_picture
from solver.pictures.table import lay_out
from solver.pictures.training import train
from tests.pictures import IN_PLAY, SHOWDOWN, saved, screenshot


def assert_read(reading, dealt):
    assert reading["boards"] == dealt["boards"]
    assert (reading["hand"].split(), reading["dead"].split()) == (dealt["hand"], dealt["discards"])
    assert sorted(reading["cards"]) == sorted(dealt["cards"])


@pytest.mark.parametrize("wear", WEAR)
def test_a_table_is_read_whole(wear):
    assert_read(read_picture(screenshot(IN_PLAY, wear)).to_json(), IN_PLAY)


@pytest.mark.parametrize("layout", ["paper", "two ranks", "large rank"])
def test_a_card_counts_once_however_many_ranks_it_shows(layout):
    assert_read(read_picture(screenshot(SHOWDOWN, layout=layout)).to_json(), SHOWDOWN)


def test_a_card_that_is_seen_twice_is_given_once_and_doubted():
    reading = read_picture(screenshot(label(["Qh / 6d 6h / Td 8s", "Qh / 5h 8c / 2s 3s"])))
    assert reading.cards.count("Qh") == 1
    assert "Qh" in reading.unsure


def test_a_photo_on_its_side_is_turned_as_it_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    lying = Image.open(io.BytesIO(screenshot(IN_PLAY))).rotate(90, expand=True)
    assert_read(read_picture(saved(lying, "JPEG", exif=exif, quality=90)).to_json(), IN_PLAY)


def laid_out(drawing):
    """Cards lie where they are written, and those in capitals are dimmed. Each line is a row's height."""
    cards = [
        Seen(name, True, x, y, 100, np.array([x - 35, y - 50, 70, 100]), 120 if name[1].isupper() else 250)
        for down, line in enumerate(drawing.split("\n"))
        for at in range(0, len(line), 3)
        for name, x, y in [(line[at : at + 2], 50 + 26 * at, 60 + 108 * down)]
        if name.strip()
    ]
    table = lay_out(np.zeros((2000, 2000, 3), np.uint8), cards)
    words = [" ".join(card.name for card in row) for row in (table.hand, table.dead)]
    return ["/".join(" ".join(card.name for card in row) for row in rows) for rows in table.boards], *words


@pytest.mark.parametrize(
    ("drawing", "boards", "hand", "dead"),
    [
        ("2c 3c\n4c 5c 6c\n7c 8c 9c", ["/2c 3c/4c 5c 6c"], "7c 8c 9c", ""),
        ("2c 3c\n4c 5c\n7c 8c 9c", ["2c 3c/4c 5c/7c 8c 9c"], "", ""),
        ("Kc\n\n4c 5c 6c 7c", ["Kc//4c 5c 6c 7c"], "", ""),
        ("2c 3c\n4c 5c 6c\n\n\n   KS", ["/2c 3c/4c 5c 6c"], "", "KS"),
        ("2c 3c\n4c 5c 6c\n\n\n\n\nAs Ks Qs Js Ts", ["/2c 3c/4c 5c 6c", "//"], "As Ks Qs Js Ts", ""),
        ("Kc Kd\n2c 3c    5c 6c\n2d 3d 4d 5d 6d", ["Kc Kd/2c 3c 5c 6c/2d 3d 4d 5d 6d"], "", ""),
        ("2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac As", ["//"], "2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac As", ""),
        ("2c 3c 4c 5c 6c\n\n\n\nAs Ks Qs Js Ts 9s", [], "", ""),
        ("2c 3c 4c 5c 6c\n\n\n\nAs Ks", [], "", ""),
    ],
)
def test_the_rules_decide_what_a_row_is(drawing, boards, hand, dead):
    assert laid_out(drawing) == (boards, hand, dead)


def photo():
    noise = np.random.default_rng(1).integers(0, 256, (60, 80, 3), np.uint8)
    return saved(Image.fromarray(noise).resize((640, 480)).filter(ImageFilter.SHARPEN), "JPEG")


def letter():
    page = Image.new("RGB", (700, 300), "white")
    ImageDraw.Draw(page).text((9, 9), "A 7 day Q & A, 10 to 4.\nJ K paid 2,345.", "black", ImageFont.load_default(50))
    return saved(page)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (photo, "no_cards"),
        (letter, "no_cards"),
        (lambda: saved(Image.new("RGB", (1, 1))), "no_cards"),
        (lambda: saved(Image.new("LA", (3, 30_000))), "no_cards"),
        (lambda: b"", "not_a_picture"),
        (lambda: b"Me: As Ks / 2c / 3d", "not_a_picture"),
        (lambda: photo()[:9_000], "damaged_picture"),
        (lambda: saved(Image.new("1", (6_000, 5_000))), "too_large"),
        (lambda: bytes(files.MOST_BYTES + 1), "too_large"),
    ],
)
def test_what_is_no_screenshot_is_refused(content, code):
    with pytest.raises(InputError) as refusal:
        read_picture(content())
    assert refusal.value.code == code


def test_the_command_prints_a_reading_and_nothing_else_loads_opencv():
    command = [sys.executable, "-m", "trainer.cli.main", "read", "-", "--json"]
    assert_read(json.loads(subprocess.run(command, input=screenshot(IN_PLAY), capture_output=True).stdout), IN_PLAY)
    site = "import sys, django; django.setup(); import solver, trainer.urls; assert 'cv2' not in sys.modules"
    subprocess.run([sys.executable, "-c", site], check=True)


def test_training_writes_weights(tmp_path):
    with pytest.raises(InputError, match="fonts"):
        train(tmp_path, tmp_path / "weights.npz", 1, 1, 0, print)
    (tmp_path / "own.ttf").write_bytes(ImageFont.load_default(9).font_bytes)
    train(tmp_path, tmp_path / "weights.npz", 1, 2, 0, print)
    first, *_, last = np.load(tmp_path / "weights.npz").values()
    assert (len(first), last.shape[1]) == (FEATURES + 1, OTHER + 1)
    assert np.isfinite(last).all()
