"""The FastAPI application."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx
from fastapi import FastAPI

from ivr.channels.relay.session import Timer
from ivr.channels.signed import SignedForms
from ivr.channels.sms import sms_routes
from ivr.channels.voice import VoiceRoutes
from ivr.clock import Clock, system_clock
from ivr.config.practice import Practice
from ivr.config.settings import Settings, load_practice, load_settings
from ivr.console import console_routes
from ivr.observe.logs import configure_logging
from ivr.observe.monitoring import monitoring_routes
from ivr.runtime.assembly import Runtime

LARGEST_REQUEST_BYTES = 64 * 1024
ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000
"""At the default of 700 every turn is collected, though its objects are about to be freed anyway."""
THREAD_SWITCH_SECONDS = 0.0005
"""The database's thread waits for the interpreter after each step of a query, by default for 5 ms."""


def create_app(
    settings: Settings,
    practice: Practice,
    *,
    clock: Clock = system_clock,
    transport: httpx.AsyncBaseTransport | None = None,
    timer: Callable[[], Timer] = asyncio.get_running_loop,
) -> FastAPI:
    runtime = Runtime(settings, practice, clock, transport)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        async with runtime.running():
            yield

    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,
        max_body_size=LARGEST_REQUEST_BYTES,
        # Twilio loses the caller's keys on a redirect.
        redirect_slashes=False,
        # The built-in telemetry records the text of exceptions, which may name a patient.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.runtime = runtime
    forms = SignedForms(settings.ivr_public_url, settings.twilio_auth_token.get_secret_value())
    app.include_router(VoiceRoutes(runtime, forms, settings.ivr_public_url, timer).router)
    app.include_router(sms_routes(runtime, forms))
    app.include_router(console_routes(runtime, settings.ivr_public_url))
    app.include_router(monitoring_routes(runtime, settings.ivr_metrics_token))
    return app


def from_environment() -> FastAPI:
    """What each of `ivr serve`'s workers runs."""
    configure_logging()
    settings = load_settings()
    app = create_app(settings, load_practice(settings.ivr_practice_file))
    # What is loaded by now is kept for good, and scanning it for garbage would stall every call.
    gc.collect()
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    return app
