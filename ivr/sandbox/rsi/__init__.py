"""A stateful stand-in for RSI's Public Platform API. Where the contract is silent, it is strict."""

from ivr.sandbox.rsi.faults import Fault
from ivr.sandbox.rsi.practice import SlotLabels
from ivr.sandbox.rsi.records import Address, Appointment, Patient
from ivr.sandbox.rsi.sandbox import RsiSandbox

__all__ = ["Address", "Appointment", "Fault", "Patient", "RsiSandbox", "SlotLabels"]
