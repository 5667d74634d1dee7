"""The two ways to try the line with no account: in a browser, and in the terminal."""

import asyncio
import socket
from collections.abc import Coroutine
from contextlib import suppress
from typing import Annotated

import typer

from ivr.cli.installation import stop


def demo(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Try the whole line in a browser, on a pretend practice. Needs no account or setting."""
    from ivr.sandbox.demo import serve_demo

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        stop(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.")
    typer.echo(
        "Starting. The first start fetches and prepares the language model, which takes up to a minute."
    )
    _try_out(serve_demo(listener, lambda url: typer.echo(f"The demo is at {url}  (Ctrl-C stops it)")))


def call(
    caller: Annotated[str, typer.Option(help='The caller ID, or "anonymous".')] = "+15125550143",
) -> None:
    """Call a pretend practice from the terminal. Type what you would say, or pipe in a script."""
    from ivr.sandbox.terminal import take_call

    _try_out(take_call(caller))


def _try_out(session: Coroutine[None, None, None]) -> None:
    from speech.matching.meaning import ModelUnavailable

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(session)
    except ModelUnavailable as error:
        stop(error)
