"""The routes that whoever runs the line points machines at: alive, ready, and metrics."""

import asyncio
import hmac

from fastapi import APIRouter, Request, Response, status
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from pydantic import SecretStr
from sqlalchemy.exc import SQLAlchemyError

from ivr.observe.metrics import OVERLOADED, REGISTRY
from ivr.runtime.assembly import Runtime
from ivr.storage.figures import Figures

DATABASE_SECONDS = 2


def monitoring_routes(runtime: Runtime, metrics_token: SecretStr | None) -> APIRouter:
    router, figures = APIRouter(), Figures(runtime.database)

    @router.get("/healthz")
    async def alive() -> Response:
        return Response("ok")

    @router.get("/readyz")
    async def ready() -> Response:
        """RSI and Doctorsa are left out: without them the line still screens calls and takes messages."""
        if runtime.load.is_overloaded:
            return Response("overloaded, so new calls go to staff", status.HTTP_503_SERVICE_UNAVAILABLE)
        if figures.disk_is_nearly_full:
            return Response("the database's disk is full", status.HTTP_503_SERVICE_UNAVAILABLE)
        try:
            await asyncio.wait_for(figures.try_writing(), DATABASE_SECONDS)
        except (SQLAlchemyError, TimeoutError):
            return Response("the database cannot be written", status.HTTP_503_SERVICE_UNAVAILABLE)
        if not runtime.is_taking_jobs:
            return Response("jobs are not being run", status.HTTP_503_SERVICE_UNAVAILABLE)
        return Response("ok")

    @router.get("/metrics")
    async def metrics(request: Request) -> Response:
        if metrics_token is None:
            return Response(status_code=status.HTTP_404_NOT_FOUND)
        expected = f"Bearer {metrics_token.get_secret_value()}"
        if not hmac.compare_digest(request.headers.get("authorization", "").encode(), expected.encode()):
            return Response(status_code=status.HTTP_401_UNAUTHORIZED)
        OVERLOADED.set(runtime.load.is_overloaded)
        return Response(generate_latest(REGISTRY) + await _shared(figures), media_type=CONTENT_TYPE_LATEST)

    return router


async def _shared(figures: Figures) -> bytes:
    """Read from the database, so every worker gives the same."""
    registry = CollectorRegistry()
    calls = Gauge("ivr_calls_last_hour", "Calls begun in the last hour", ["outcome"], registry=registry)
    for outcome, count in await figures.calls_by_outcome(3600):
        calls.labels(outcome).set(count)
    tasks = Gauge("ivr_open_tasks", "Tasks waiting for staff", ["kind"], registry=registry)
    for kind, count in await figures.open_tasks():
        tasks.labels(kind).set(count)
    Gauge("ivr_overdue_jobs", "Jobs that should have begun a minute ago", registry=registry).set(
        await figures.overdue_jobs(60)
    )
    return generate_latest(registry)
