"""All that a tagger can be told and can answer. `training/sentences/README.md` says what each one means."""

from enum import StrEnum, auto


class Asked(StrEnum):
    """The kind of question that the caller is answering."""

    OPEN = auto()
    MORE = auto()
    SEEN = auto()
    NAME = auto()
    SPELL = auto()
    BORN = auto()
    DIGITS = auto()
    EMAIL = auto()
    REASON = auto()
    PROVIDER = auto()
    PLACE = auto()
    WHEN = auto()
    OFFER = auto()
    VISIT = auto()
    READBACK = auto()
    YESNO = auto()


class Act(StrEnum):
    """What an utterance does, apart from giving details."""

    YES = auto()
    NO = auto()
    HEDGE = auto()
    UNSURE = auto()
    SEEN = auto()
    NEW = auto()
    DONE = auto()

    BOOK = auto()
    CANCEL = auto()
    MOVE = auto()
    CONFIRM = auto()
    LOOKUP = auto()
    UPDATE = auto()
    REGISTER = auto()
    VIDEO = auto()
    STAFF = auto()

    EMERGENCY = auto()
    SELF_HARM = auto()

    ANY = auto()
    SOONEST = auto()
    NONE = auto()
    LATER = auto()
    EARLIER = auto()
    OTHER_DAY = auto()

    ASK_HOURS = auto()
    ASK_ADDRESS = auto()
    ASK_PARKING = auto()
    ASK_INSURANCE = auto()
    ASK_COST = auto()
    ASK_PROVIDERS = auto()
    ASK_JOINING = auto()
    ASK_OTHER = auto()

    REPEAT = auto()
    SLOWER = auto()
    WAIT = auto()
    BACK = auto()
    RESTART = auto()
    HELP = auto()
    ROBOT = auto()
    HELLO = auto()
    GOODBYE = auto()
    WITHDRAW = auto()


class Field(StrEnum):
    """What some words name."""

    TIME = auto()
    OPTION = auto()
    PROVIDER = auto()
    PLACE = auto()
    REASON = auto()
    PATIENT = auto()
    FIRST = auto()
    LAST = auto()
    LETTERS = auto()
    BORN = auto()
    DIGITS = auto()
    EMAIL = auto()


class Role(StrEnum):
    """How the caller means them."""

    WANTED = auto()
    REFUSED = "no"
    DROPPED = auto()
    ASIDE = auto()
    HELD = auto()
    FROM = auto()
    AFTER = auto()
    BEFORE = auto()
