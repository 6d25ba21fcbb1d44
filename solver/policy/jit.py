"""How kernels are compiled and cached."""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent


@cache
def cache_folder() -> Path:
    """A folder named by the kernels' source and its constants, as Numba misses a change in another file."""
    sources = {path: path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))}
    kernels = [source for source in sources.values() if b"solver.policy.jit" in source]
    imports = re.findall(r"^from solver\.([\w.]+) import (\w*)", b"".join(kernels).decode(), re.MULTILINE)
    imported = {module for package, name in imports for module in (package, f"{package}.{name}")}
    paths = {_PACKAGE.joinpath(*module.split(".")).with_suffix(".py") for module in imported}
    shaping = kernels + [source for path, source in sources.items() if path in paths and b"Final" in source]
    name = hashlib.sha256(b"".join(shaping)).hexdigest()[:16]
    folder = Path(os.environ.get("SETWISE_CACHE_DIR") or platformdirs.user_cache_dir("setwise")) / "kernels" / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="setwise-kernels-"))  # slow starts beat none
    return folder


# Without Numba's reference counting, passing an array costs nothing; in return, kernels cannot allocate.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    resolve = dispatcher.get_call_template
    # Numba would compile a copy for each constant, and each width of integer, that another kernel passes.
    dispatcher.get_call_template = lambda arguments, named: resolve(tuple(map(_widened, arguments)), named)
    return cast(Function, dispatcher)


def _widened(argument: Any) -> Any:
    argument = numba.types.unliteral(argument)
    return numba.int64 if isinstance(argument, numba.types.Integer) and argument.bitwidth < 64 else argument


class _MendingCache(FunctionCache):
    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:  # a file that was emptied or cut short: compile again
            self.flush()
            return None


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and caches it on disk."""
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder())
    try:
        dispatcher: Any = _compile(function)
        dispatcher._cache = _MendingCache(function)
        return cast(Function, dispatcher)
    finally:
        numba.config.CACHE_DIR = usual


def step(function: Function) -> Function:
    """Compiles a function that only kernels call."""
    return _compile(function, no_cpython_wrapper=True)


def inline(function: Function) -> Function:
    """As `step`, for one so small or so hot that a call would cost more than its work."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)
