import asyncio
from typing import Annotated

import typer

from ivr.cli.installation import installation, open_database, stop

LARGEST_SOCKET_MESSAGE_BYTES = 64 * 1024


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "0.0.0.0",
    port: Annotated[int, typer.Option(envvar="PORT")] = 8000,
    workers: Annotated[int, typer.Option(min=1)] = 1,
) -> None:
    """Take real calls. Creates or migrates the database first."""
    import uvicorn

    from speech.matching.meaning import Meaning, ModelUnavailable

    async def prepare_database() -> None:
        async with open_database(settings, create=True):
            pass

    settings, practice = installation()
    asyncio.run(prepare_database())
    try:
        Meaning.load(settings.ivr_model_dir, practice.examples, practice.languages)
    except (ModelUnavailable, ValueError) as error:
        stop(error)
    uvicorn.run(
        "ivr.app:from_environment",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        log_config=None,
        access_log=False,
        # Longer than a proxy keeps an idle connection, or a webhook may be sent down one that is closing.
        timeout_keep_alive=95,
        ws_max_size=LARGEST_SOCKET_MESSAGE_BYTES,
        # Frames are tiny, and a compressor for each socket takes more memory than its call.
        ws_per_message_deflate=False,
    )
