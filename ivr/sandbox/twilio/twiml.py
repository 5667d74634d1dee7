"""Reads TwiML, refusing whatever Twilio would reject or quietly mishandle."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

MAX_BYTES = 64_000
MAX_SAY_CHARACTERS = 3_000
MAX_HINTS = 500
MAX_HINT_CHARACTERS = 100

_ANY = r".*"
_BOOLEAN = r"true|false"
_COUNT = r"\d+"
_POSITIVE = r"[1-9]\d*"
_LANGUAGE = r"[a-z]{2,3}(-[A-Za-z]{4})?-([A-Z]{2}|\d{3})"
_METHOD = r"GET|POST"
_URL = r"\S+"
_PHONE = r"\+[1-9]\d{6,14}"
_INPUTS = r"none|dtmf|speech|any"
_RELAY_VOICE = {"ttsProvider": r"Google|Amazon|ElevenLabs", "voice": r"[\w-]+"}

# Each verb's attributes, with the pattern that a value must fit.
_ATTRIBUTES: dict[str, dict[str, str]] = {
    "Response": {},
    "Say": {"voice": r"man|woman|alice|(Polly|Google)\.\S+", "language": _LANGUAGE, "loop": _COUNT},
    "Play": {"loop": _COUNT, "digits": r"[\d*#wW]+"},
    "Pause": {"length": _COUNT},
    "Gather": {
        "action": _URL,
        "actionOnEmptyResult": _BOOLEAN,
        "enhanced": _BOOLEAN,
        "finishOnKey": r"[\d*#]?",
        "hints": _ANY,
        "input": r"dtmf|speech|dtmf speech|speech dtmf",
        "language": _LANGUAGE,
        "method": _METHOD,
        "numDigits": _POSITIVE,
        "profanityFilter": _BOOLEAN,
        "speechModel": r"default|phone_call|numbers_and_commands|experimental_(conversations|utterances)"
        r"|(googlev2|deepgram)_\S+",
        "speechTimeout": rf"auto|{_POSITIVE}",
        "timeout": _POSITIVE,
    },
    "Dial": {
        "action": _URL,
        "answerOnBridge": _BOOLEAN,
        "callerId": _PHONE,
        "hangupOnStar": _BOOLEAN,
        "method": _METHOD,
        "ringTone": _ANY,
        "timeLimit": _POSITIVE,
        "timeout": _POSITIVE,
    },
    "Number": {"method": _METHOD, "sendDigits": r"[\d*#wW]+", "url": _URL},
    "Connect": {"action": _URL, "method": _METHOD},
    "ConversationRelay": {
        "url": r"wss://\S+|ws://127\.0\.0\.1\S+",
        "language": _LANGUAGE,
        "dtmfDetection": _BOOLEAN,
        "events": r"((speaker-events|tokens-played) ?)+",
        "hints": _ANY,
        "ignoreBackchannel": _BOOLEAN,
        "interruptible": _INPUTS,
        "reportInputDuringAgentSpeech": _INPUTS,
        **_RELAY_VOICE,
    },
    "Language": {"code": _LANGUAGE, **_RELAY_VOICE},
    "Parameter": {"name": _ANY, "value": _ANY},
    "Redirect": {"method": _METHOD},
    "Reject": {"reason": r"rejected|busy"},
    "Hangup": {},
}
_CHILDREN = {
    "Response": {"Say", "Play", "Pause", "Gather", "Dial", "Connect", "Redirect", "Reject", "Hangup"},
    "Connect": {"ConversationRelay"},
    "ConversationRelay": {"Language", "Parameter"},
    "Gather": {"Say", "Play", "Pause"},
    "Dial": {"Number"},
}
_TAKE_TEXT = {"Say", "Play", "Dial", "Number", "Redirect"}
_SSML = {"break", "emphasis", "lang", "p", "phoneme", "prosody", "s", "say-as", "sub", "w"}
_BASIC_VOICES = {"man", "woman", "alice"}
_POLLY_VOICES = {
    "en-US": {"Danielle", "Gregory", "Ivy", "Joanna", "Joey", "Kendra", "Matthew", "Ruth", "Salli"},
    "en-GB": {"Amy", "Arthur", "Brian", "Emma"},
    "es-US": {"Lupe", "Miguel", "Pedro", "Penelope"},
}


class TwimlError(Exception):
    """The server's reply would break or spoil a real call."""


def parse(content_type: str, body: bytes) -> list[Element]:
    """The verbs of a valid reply, in order."""
    if content_type.partition(";")[0].strip().lower() not in {"text/xml", "application/xml"}:
        raise TwimlError(f"The content type is {content_type!r}, not XML")
    if len(body) > MAX_BYTES:
        raise TwimlError(f"The document is {len(body)} bytes, over {MAX_BYTES}")
    try:
        root = fromstring(body)
    except ParseError as error:
        raise TwimlError(f"Malformed XML: {error}") from error
    if root.tag != "Response":
        raise TwimlError(f"The root is <{root.tag}>, not <Response>")
    _check(root)
    return list(root)


def spoken_text(say: Element) -> str:
    return " ".join(_text_within(say).split())


def dialed_number(dial: Element) -> str:
    return (dial.findtext("Number") or dial.text or "").strip()


def hints(gather: Element) -> tuple[str, ...]:
    return tuple(hint.strip() for hint in gather.get("hints", "").split(",") if hint.strip())


def _text_within(element: Element) -> str:
    gap = " " if element.tag in {"break", "p", "s"} else ""
    return gap + (element.text or "") + "".join(_text_within(part) + (part.tail or "") for part in element)


def _check(element: Element) -> None:
    _check_attributes(element)
    match element.tag:
        case "Say":
            _check_say(element)
            return
        case "Gather":
            _check_gather(element)
        case "Dial" if not re.fullmatch(_PHONE, dialed_number(element)):
            raise TwimlError("<Dial> needs a number in E.164 form")
        case "Redirect" if not re.fullmatch(_URL, (element.text or "").strip()):
            raise TwimlError("<Redirect> needs a URL")
    loose_text = (element.text or "") + "".join(child.tail or "" for child in element)
    if element.tag not in _TAKE_TEXT and loose_text.strip():
        raise TwimlError(f"<{element.tag}> takes no text")
    for child in element:
        if child.tag not in _CHILDREN.get(element.tag, ()):
            raise TwimlError(f"<{child.tag}> is not supported inside <{element.tag}>")
        _check(child)


def _check_attributes(element: Element) -> None:
    for name, value in element.items():
        pattern = _ATTRIBUTES[element.tag].get(name)
        if pattern is None:
            raise TwimlError(f"<{element.tag}> has no attribute {name}")
        if not re.fullmatch(pattern, value):
            raise TwimlError(f"<{element.tag}> cannot take {name}={value!r}")


def _check_say(say: Element) -> None:
    voice, language = say.get("voice"), say.get("language")
    if voice is None:
        raise TwimlError("<Say> has no voice")
    name = voice.removeprefix("Polly.").partition("-")[0]
    if any(name in names and language not in (None, own) for own, names in _POLLY_VOICES.items()):
        raise TwimlError(f"The voice {voice} does not speak {language}")
    if not 0 < len(spoken_text(say)) <= MAX_SAY_CHARACTERS:
        raise TwimlError(f"<Say> takes 1 to {MAX_SAY_CHARACTERS} characters")
    for part in say.iterfind(".//*"):
        if part.tag not in _SSML:
            raise TwimlError(f"<{part.tag}> is not supported inside <Say>")
        if voice in _BASIC_VOICES:
            raise TwimlError(f"The voice {voice} takes no SSML")


def _check_gather(gather: Element) -> None:
    model = gather.get("speechModel", "")
    if model and not gather.get("speechTimeout", "").isdigit():
        raise TwimlError("A speechModel needs a speechTimeout in whole seconds (13335)")
    entries = hints(gather)
    if len(entries) > MAX_HINTS or any(len(hint) > MAX_HINT_CHARACTERS for hint in entries):
        raise TwimlError(f"<Gather> takes {MAX_HINTS} hints of {MAX_HINT_CHARACTERS} characters at most")
    if model.startswith("deepgram") and any(hint.startswith("$") for hint in entries):
        raise TwimlError(f"{model} does not know Google's class tokens in hints (13330)")
