"""Renders a reply with its template."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal

from fastapi import Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from ivr.channels.voices import Voices
from ivr.config.practice import Practice
from ivr.dialogue import Ask, Dial, Listening, Phrase, Reply
from ivr.dialogue.replies import HOLD
from ivr.wording import Wording
from speech.values.phones import without_extension, written_extension

MOST_HINTS = 500
LONGEST_HINT = 100
CLASS_TOKENS = {"letters": "$OOV_CLASS_ALPHANUMERIC_SEQUENCE", "digits": "$OOV_CLASS_DIGIT_SEQUENCE"}
BRIEFINGS_AT_AN_EXTENSION = 3
ILLEGAL_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_templates = Environment(
    loader=PackageLoader("twiml_templates", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(without_extension=without_extension, extension=written_extension)


class Twiml:
    def __init__(self, practice: Practice) -> None:
        self._practice = practice
        self._voices = Voices(practice)

    def reply(
        self, reply: Reply, *, action: str, caller_id: str | None = None, briefing_url: str | None = None
    ) -> Response:
        """`action` receives the answer, or the end of the transfer."""
        values = {
            **self._spoken(reply),
            "action": action,
            "caller_id": caller_id,
            "briefing_url": briefing_url,
        }
        if isinstance(reply, Ask):
            hints = _hints([*self._class_tokens(reply.listening), *reply.listening.hints])
            return _response("hold" if reply.key == HOLD else "ask", **values, hints=hints)
        return _response("transfer" if isinstance(reply, Dial) else "hang_up", **values)

    def connect(self, reply: Ask, *, url: str, action: str, parameters: Mapping[str, str]) -> Response:
        """The reply itself is spoken over the socket."""
        return _response(
            "connect",
            url=url,
            action=action,
            parameters=parameters,
            voice=self._voices.of(reply.locale),
            voices=map(self._voices.of, self._practice.locales),
            hints=_hints(reply.listening.hints),
        )

    def briefing(self, reply: Dial, *, action: str) -> Response:
        briefing = [self._voices.voiced(sentence, self._practice.locale) for sentence in reply.briefing]
        # It begins as soon as a switchboard has been sent the extension, which may still be ringing.
        times = BRIEFINGS_AT_AN_EXTENSION if written_extension(reply.number) else 1
        return _response("briefing", briefing=briefing * times, action=action)

    def static_fallback(self, line_number: str) -> str:
        practice, locale = self._practice, self._practice.locale
        wording, values = (
            Wording(practice, locale, date.min),
            {"practice": practice.name, "number": practice.emergency_number},
        )
        before, after = (
            self._voices.voiced(wording.render(Phrase(key, values)), locale)
            for key in ("say.line_is_down", "say.thanks_for_calling")
        )
        document = _document(
            "static_fallback",
            before=before,
            after=after,
            number=practice.transfer_number,
            caller_id=line_number,
        )
        return re.sub(r"\n+", "\n", document)

    def static_text_fallback(self) -> str:
        practice = self._practice
        apology = Phrase.of("text.not_received", practice=practice.name, number=practice.emergency_number)
        return _document("messages", bodies=[Wording(practice, practice.locale, date.min).render(apology)])

    def _class_tokens(self, listening: Listening) -> list[str]:
        """They are Google's, and Twilio may give a generic model's work to a provider that refuses them."""
        takes_them = self._practice.speech_model.startswith("googlev2_")
        return [CLASS_TOKENS[listening.dictated]] if takes_them and listening.dictated else []

    def _spoken(self, reply: Reply) -> dict[str, Any]:
        parts = {"statements": reply.statements, "prompt": reply.prompt if isinstance(reply, Ask) else ()}
        spoken = {
            name: [
                self._voices.voiced(sentence, reply.foreign.get(sentence, reply.locale)) for sentence in part
            ]
            for name, part in parts.items()
        }
        return {"reply": reply, "voice": self._voices.of(reply.locale), **spoken}


def fixed(template: Literal["bridge", "decline", "busy"]) -> Response:
    return _response(template)


def messages(bodies: Iterable[str]) -> Response:
    return _response("messages", bodies=bodies)


def _response(template: str, **values: object) -> Response:
    return Response(_document(template, **values), media_type="application/xml")


def _document(template: str, **values: object) -> str:
    return ILLEGAL_IN_XML.sub("", _templates.get_template(f"{template}.xml").render(values))


def _hints(phrases: Iterable[str]) -> str:
    return ",".join([phrase.replace(",", "")[:LONGEST_HINT] for phrase in phrases][:MOST_HINTS])
