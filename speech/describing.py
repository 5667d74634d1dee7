"""An interpretation in plain English, for staff and for `ivr understand`."""

from collections.abc import Iterator

from speech.interpretation import Act, Field, Interpretation, Role

ROLES = {
    Role.WANTED: "{}",
    Role.REFUSED: "not {}",
    Role.DROPPED: "{} (taken back)",
    Role.ASIDE: "{} (in passing)",
    Role.HELD: "{} (already booked)",
    Role.FROM: "no earlier than {}",
    Role.AFTER: "later than {}",
    Role.BEFORE: "earlier than {}",
}
ACTS = {
    Act.HEDGE: "a condition or a doubt",
    Act.SEEN: "has been seen before",
    Act.NEW: "a new patient",
    Act.DONE: "needs nothing more",
    Act.ANY: "no preference",
    Act.NONE: "none of those",
    Act.OTHER_DAY: "another day",
    Act.ASK_JOINING: "asks whether new patients are taken",
    Act.ASK_OTHER: "asks a question",
    Act.MY_VIDEO: "about a video visit that is booked",
    Act.WAITLIST: "joins the waitlist",
    Act.OFF_WAITLIST: "leaves the waitlist",
    Act.BY_TEXT: "wants to go on by text",
    Act.PERSON: "wants a person",
    Act.ROBOT: "asks whether this is a machine",
}
FIELDS = {Field.FIRST: "first name", Field.LAST: "last name", Field.BORN: "birth date", Field.PATIENT: "for"}


def describe(meant: Interpretation) -> Iterator[str]:
    if meant.alarm:
        yield f"{'' if meant.alarm.sure else 'possible '}{meant.alarm.danger.replace('_', '-')}"
    if meant.language:
        yield f"changes to {meant.language}"
    for act in meant.acts:
        yield ACTS.get(act) or act.replace("ask_", "asks about ").replace("_", " ")
    for said in meant.times:
        yield f"time: {_in_role(said.words, said.role)}{' (unsure)' if said.rival else ''}"
    for words in meant.unexplained:
        yield f"time: “{words}” (not understood)"
    for pick in meant.picks:
        yield f"option: {_in_role(pick.words, pick.role)}"
    # Digits may be a one-time code, which is never kept.
    for each in (each for each in meant.mentions if each.field is not Field.DIGITS):
        yield f"{FIELDS.get(each.field, each.field)}: {_in_role(each.words, each.role)}"
    for label in ("name", "spelling", "email"):
        if value := getattr(meant.given, label):
            yield f"{label} read as {value}"
    if meant.addition:
        yield f"and then: {', '.join(describe(meant.addition.meant))}"


def _in_role(words: str, role: Role) -> str:
    return ROLES[role].format(f"“{words}”")
