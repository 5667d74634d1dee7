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
    DETAIL = auto()
    WHERE = auto()
    AGE = auto()
    GENDER = auto()
    LANGUAGE = auto()
    CHANNEL = auto()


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
    MY_VIDEO = auto()
    ALSO = auto()

    PERSON = auto()
    MESSAGE = auto()
    ON_CALL = auto()
    REFILL = auto()
    RESULTS = auto()
    BILLING = auto()
    REFUND = auto()
    RECORDS = auto()
    REFERRAL = auto()
    NURSE = auto()
    LATE = auto()

    EMERGENCY = auto()
    SELF_HARM = auto()

    ANY = auto()
    SOONEST = auto()
    NONE = auto()
    LATER = auto()
    EARLIER = auto()
    OTHER_DAY = auto()
    MORE = auto()
    ANY_PROVIDER = auto()
    ANY_PLACE = auto()

    CHANGE_PROVIDER = auto()
    CHANGE_PLACE = auto()
    CHANGE_REASON = auto()
    CHANGE_TIME = auto()
    CHANGE_NAME = auto()
    CHANGE_BORN = auto()
    CHANGE_PATIENT = auto()
    REPLACE = auto()

    THIS_PHONE = auto()
    OTHER_PHONE = auto()
    HAS_NONE = auto()

    WAITLIST = auto()
    OFF_WAITLIST = auto()
    BY_TEXT = auto()
    STOP_CALLS = auto()

    ABROAD = auto()
    NOT_RECEIVED = auto()
    WRONG_ADDRESS = auto()
    OTHER_CHANNEL = auto()

    ASK_HOURS = auto()
    ASK_ADDRESS = auto()
    ASK_FAX = auto()
    ASK_PARKING = auto()
    ASK_INSURANCE = auto()
    ASK_COST = auto()
    ASK_PROVIDERS = auto()
    ASK_JOINING = auto()
    ASK_LENGTH = auto()
    ASK_BRING = auto()
    ASK_OTHER = auto()

    REPEAT = auto()
    RECAP = auto()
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
    MEDICINE = auto()
    PHARMACY = auto()
    INSURER = auto()
    FIRST = auto()
    LAST = auto()
    LETTERS = auto()
    BORN = auto()
    DIGITS = auto()
    EMAIL = auto()
    DETAIL = auto()
    CITY = auto()
    COUNTRY = auto()
    AGE = auto()
    GENDER = auto()
    LANGUAGE = auto()
    CHANNEL = auto()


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


class Intent(StrEnum):
    """A task that a caller can ask for."""

    BOOK = auto()
    CANCEL = auto()
    RESCHEDULE = auto()
    CONFIRM = auto()
    LOOKUP = auto()
    UPDATE = auto()
    REGISTER = auto()
    TELEHEALTH = auto()
    INFO = auto()
    STAFF = auto()


REQUESTS = {
    Intent.BOOK: (Act.BOOK,),
    Intent.CANCEL: (Act.CANCEL,),
    Intent.RESCHEDULE: (Act.MOVE,),
    Intent.CONFIRM: (Act.CONFIRM,),
    Intent.LOOKUP: (Act.LOOKUP,),
    Intent.UPDATE: (Act.UPDATE,),
    Intent.REGISTER: (Act.REGISTER,),
    Intent.TELEHEALTH: (Act.VIDEO, Act.MY_VIDEO),
    Intent.STAFF: (Act.STAFF,),
    Intent.INFO: (
        Act.ASK_HOURS,
        Act.ASK_ADDRESS,
        Act.ASK_FAX,
        Act.ASK_PARKING,
        Act.ASK_INSURANCE,
        Act.ASK_PROVIDERS,
    ),
}
STEERING = (
    Act.ROBOT,
    Act.RESTART,
    Act.SLOWER,
    Act.BACK,
    Act.REPEAT,
    Act.RECAP,
    Act.HELP,
    Act.WAIT,
    Act.GOODBYE,
    Act.HELLO,
)
"""In order of precedence: "hold on, say that again" is a repeat."""
