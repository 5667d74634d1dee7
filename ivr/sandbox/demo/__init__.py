"""`ivr demo`: the production app on the stand-ins, with a phone in the browser."""

from ivr.sandbox.demo.app import serve_demo

__all__ = ["serve_demo"]
