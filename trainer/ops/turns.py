"""Has the embedded server's threads take turns.

They share one interpreter and one SQLite write lock, so quick requests finish sooner one after the other.
"""

import threading
from collections.abc import Callable
from typing import Any

PATIENCE_SECONDS = 0.1  # after this, a request goes ahead beside the slow one


def taking_turns(application: Callable[..., Any]) -> Callable[..., Any]:
    turn = threading.Lock()

    def serve(environ: dict[str, Any], start_response: Any) -> Any:
        has_turn = turn.acquire(timeout=PATIENCE_SECONDS)
        try:
            return application(environ, start_response)
        finally:
            if has_turn:
                turn.release()

    return serve
