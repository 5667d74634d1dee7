"""The ways to try the line without a real call: in a browser, and in the terminal."""

import asyncio
import socket
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Annotated

import httpx
import typer

from ivr.cli.installation import installation_as_published, stop


def demo(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Try the whole line in a browser, on a pretend practice. Needs no account or setting."""
    from ivr.sandbox.demo import serve_demo

    listener = _listen(port)
    _try_out(serve_demo(listener, lambda url: typer.echo(f"The demo is at {url}  (Ctrl-C stops it)")))


def rehearse(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000) -> None:
    """Ring your own practice in a browser: its real directory and openings, with pretend patients.

    Nothing is written to RSI, and no call or text is made.
    """
    from ivr.dialogue import Failed
    from ivr.sandbox.demo import serve_demo
    from ivr.sandbox.rehearsal import rehearsal
    from ivr.services.rsi.connection import Credentials

    settings, practice = installation_as_published()
    world_at = partial(
        rehearsal,
        written=practice.as_written,
        credentials=Credentials.from_settings(settings)
        or stop("RSI is not set. Fill in the RSI_ lines of .env."),
        network=httpx.AsyncHTTPTransport(),
        has_video=settings.doctorsa_base_url is not None,
    )
    try:
        _try_out(
            serve_demo(
                _listen(port),
                lambda url: typer.echo(f"The rehearsal is at {url}  (Ctrl-C stops it)"),
                world_at,
            )
        )
    except Failed:
        stop("RSI gave no usable answer. Run `ivr check` for the cause.")


def call(
    caller: Annotated[str, typer.Option(help='The caller ID, or "anonymous".')] = "+15125550143",
) -> None:
    """Call a pretend practice from the terminal. Type what you would say, or pipe in a script."""
    from ivr.sandbox.terminal import take_call

    _try_out(take_call(caller))


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        stop(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port.")
    typer.echo(
        "Starting. The first start fetches and prepares the language model, which takes up to a minute."
    )
    return listener


def _try_out(session: Coroutine[None, None, None]) -> None:
    from speech.matching.meaning import ModelUnavailable

    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(session)
    except ModelUnavailable as error:
        stop(error)
