"""The ways out of a Doctorsa session."""

from typing import NoReturn

from ivr.flows.booking.other_care import no_video_visit
from ivr.flows.line import Call


class NeedsNewSession(Exception):
    """The session cannot take a change. The caller need not know."""


def cannot_go_on(call: Call, why: str) -> NoReturn:
    call.say(why)
    no_video_visit(call)
