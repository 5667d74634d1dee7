"""An emulator of Twilio's calls and messages, which follows real TwiML over HTTP."""

from ivr.sandbox.twilio.call import PhoneCall
from ivr.sandbox.twilio.gather import Gather
from ivr.sandbox.twilio.messages import Message, MessageFault, Messages
from ivr.sandbox.twilio.twiml import TwimlError
from ivr.sandbox.twilio.webhook import Exchange, signature

__all__ = [
    "Exchange",
    "Gather",
    "Message",
    "MessageFault",
    "Messages",
    "PhoneCall",
    "TwimlError",
    "signature",
]
