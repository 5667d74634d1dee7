"""The pages that staff use, at /console."""

from ivr.console.routes import console_routes

__all__ = ["console_routes"]
