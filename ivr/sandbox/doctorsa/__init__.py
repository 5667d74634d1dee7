"""A stateful stand-in for Doctorsa's booking API. Where the contract is silent, it is strict."""

from ivr.sandbox.doctorsa.records import SentCode, Session
from ivr.sandbox.doctorsa.sandbox import DoctorsaSandbox, Exchange, Fault

__all__ = ["DoctorsaSandbox", "Exchange", "Fault", "SentCode", "Session"]
