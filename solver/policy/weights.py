"""Weights files: named arrays with a format version and a checksum."""

import hashlib
import os
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from solver.game.errors import MalformedInputError
from solver.policy import layout

WEIGHTS_FOLDER: Final = Path(__file__).with_name("weights")
FILE_VERSION: Final = 2
_SHARED_NETWORK: Final = {"progressive": "pineapple", "ultimate": "pineapple"}
METHOD: Final = "race3"  # raise it with any change of code that moves a figure; the signature test shows them
# Every measured table that a figure depends on, from the package's root.
_TABLES: Final = ("game/fantasy_*.json", "search/*.json")
FIRST_SCALE: Final = 1024  # the first layer is stored and run as 16-bit multiples of 1 / FIRST_SCALE
SECOND_SCALE: Final = 4096

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Weights:
    arrays: Arrays
    checksum: str

    @classmethod
    def of(cls, arrays: Arrays) -> "Weights":
        digest = hashlib.sha256()
        for name in sorted(arrays):
            digest.update(name.encode() + np.ascontiguousarray(arrays[name]).tobytes())
        return cls(arrays, digest.hexdigest())

    @classmethod
    def read(cls, path: Path) -> "Weights":
        try:
            with np.load(path) as file:
                arrays = dict(file)
            version, checksum = int(arrays.pop("version")), str(arrays.pop("checksum"))
        except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else "it is not a weights file"
            raise MalformedInputError("bad_weights", f"Cannot read {path}: {cause}.") from error
        if version != FILE_VERSION:
            raise MalformedInputError(
                "bad_weights", f"{path} has version {version}; this Setwise reads {FILE_VERSION}."
            )
        weights = cls.of(arrays)
        if weights.checksum != checksum:
            raise MalformedInputError("bad_weights", f"{path} is damaged: its checksum does not match.")
        return weights

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        contents: dict[str, Any] = {"version": FILE_VERSION, "checksum": self.checksum, **self.arrays}
        with partial.open("wb") as file:
            np.savez_compressed(file, **contents)
        os.replace(partial, path)


def first_layer(arrays: Arrays) -> NDArray[np.int16]:
    """(FEATURES, HIDDEN), by family. One that the weights lack starts at zero, so a new input breaks no file."""
    first = np.zeros((layout.FEATURES, layout.HIDDEN), np.int16)
    for name, places in layout.places().items():
        stored = arrays.get(f"first/{name}", first[places])
        if stored.shape != (*places.shape, layout.HIDDEN):
            raise MalformedInputError("bad_weights", f"These weights were trained on other inputs for “{name}”.")
        first[places] = stored
    return first


def by_family(first: NDArray[np.int16]) -> Arrays:
    return {f"first/{name}": first[places] for name, places in layout.places().items()}


def network_of(format_key: str) -> str:
    """Formats that differ only in Fantasyland's prices and its stay share one."""
    return _SHARED_NETWORK.get(format_key, format_key)


def shipped_path(format_key: str) -> Path:
    return WEIGHTS_FOLDER / f"{network_of(format_key)}.npz"


_read_once = cache(Weights.read)


def shipped_weights(format_key: str) -> Weights:
    return _read_once(shipped_path(format_key))


@cache
def engine_name(format_key: str) -> str:
    """Names all that a result depends on besides its request: the weights, the measured tables and the method."""
    with np.load(shipped_path(format_key)) as file:
        digest = hashlib.sha256(str(file["checksum"]).encode())
    for table in engine_tables():
        digest.update(table.read_bytes().replace(b"\r", b""))  # a checkout on Windows may add them
    return f"{format_key}-{digest.hexdigest()[:12]}/{METHOD}"


def engine_tables() -> list[Path]:
    return [path for pattern in _TABLES for path in sorted(Path(__file__).parents[1].glob(pattern))]
