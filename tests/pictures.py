"""Screenshots for tests, in Pillow's own font, which the reader was not trained in."""

import io
from dataclasses import replace

import numpy as np

from benchmarks.pictures.tables import draw, label
from solver.pictures.drawing import Fonts, invented_style
from tests.solver.histories import FINISHED, MY_DISCARDS

INKS = {"s": (20, 20, 20), "h": (200, 20, 30), "d": (20, 90, 200), "c": (20, 130, 40)}
SHOWDOWN = label(
    [line.split(": ")[1] for line in FINISHED.splitlines()[1:]], discards=[card[:2] for card in MY_DISCARDS.split()]
)
IN_PLAY = label(["Qh / 6d 6h / Td 8s Jh 9s", "/ 5h 8c 5d / 2s 3s 5s 4d"], ["9h", "7h", "4c"], ["Jd"])


def screenshot(dealt, wear="clean", layout="corner", seed=3):
    rng = np.random.default_rng(seed)
    style = invented_style(rng, Fonts())
    style = replace(style, inks=INKS, papers=dict.fromkeys(INKS, (250, 250, 250)), layout=layout, weight=1)
    return draw(rng, Fonts(), dealt, wear, style)


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
