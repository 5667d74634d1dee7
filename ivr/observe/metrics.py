"""What each worker counts for itself. Labels come only from the code, never from a caller."""

import os

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

# Workers of one server share its port, so a scrape reaches any one of them.
_WORKER = str(os.getpid())

TURN_SECONDS = Histogram(
    "ivr_turn_seconds",
    "Time taken to take a turn of a call",
    ["worker"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.25, 5),
    registry=REGISTRY,
).labels(_WORKER)
FAILED_TURNS = Counter(
    "ivr_failed_turns", "Turns that ended in the apology", ["worker"], registry=REGISTRY
).labels(_WORKER)
SHED_CALLS = Counter(
    "ivr_shed_calls", "New calls sent to staff by an overloaded worker", ["worker"], registry=REGISTRY
).labels(_WORKER)
OVERLOADED = Gauge(
    "ivr_overloaded", "1 while new calls are sent to staff", ["worker"], registry=REGISTRY
).labels(_WORKER)
LOST_SOCKETS = Counter(
    "ivr_lost_sockets", "Streaming sockets that failed in mid-call", ["worker"], registry=REGISTRY
).labels(_WORKER)
_FAILED_OPERATIONS = Counter(
    "ivr_failed_operations", "Operations that failed", ["worker", "kind", "trouble"], registry=REGISTRY
)


def count_failure(kind: str, trouble: str) -> None:
    _FAILED_OPERATIONS.labels(_WORKER, kind, trouble).inc()
