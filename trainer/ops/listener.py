"""The web server's socket, taken before any slow work so that a busy port is reported at once."""

import errno
import socket

from trainer.ops.errors import OperationError

EVERY_INTERFACE = ("0.0.0.0", "::")


def bind(host: str, port: int) -> socket.socket:
    """Bind without listening: until the app can serve, clients are refused rather than left hanging."""
    try:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise OperationError(f"Cannot find the host {host!r}. Give --host one of this machine's addresses.") from None
    listener = socket.socket(family, kind)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise refusal(error, host, port) from None
    return listener


def refusal(error: OSError, host: str, port: int) -> OperationError:
    if error.errno == errno.EADDRINUSE:
        return OperationError(f"Port {port} is already in use. Stop what is using it, or choose another with --port.")
    return OperationError(f"Cannot listen on {host}, port {port} ({error.strerror}). Check --host and --port.")


def names_of(host: str) -> list[str]:
    """The Host headers that a server bound to `host` must accept."""
    if host in EVERY_INTERFACE:
        return ["*"]  # Phones and containers reach it by names that this machine cannot know.
    return [_in_url(host)]


def url_of(host: str, port: int) -> str:
    return f"http://{'localhost' if host in EVERY_INTERFACE else _in_url(host)}:{port}"


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
