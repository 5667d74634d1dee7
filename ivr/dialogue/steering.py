"""What a caller may say or key at any question, in place of an answer."""

from ivr.dialogue.effects import Notice
from ivr.dialogue.events import Heard
from ivr.dialogue.phrases import Phrase
from ivr.dialogue.record import Fact, Record
from ivr.dialogue.script import GOODBYE, PERSON
from ivr.dialogue.speaker import Repair
from ivr.dialogue.stops import NeedsAnswer
from speech.interpretation import STEERING, Act

MOST_PAUSES = 4
GENTLE = (Act.ROBOT, Act.SLOWER, Act.REPEAT, Act.RECAP, Act.HELP, Act.WAIT)
"""These cost nothing if they were not meant."""
SMALL_TALK = (Act.HELLO, Act.REPEAT, Act.WAIT)


def command_in(heard: Heard) -> Act | None:
    """Only asking for a person may come with more: "hold on, it's March 3rd" is an answer."""
    meant = heard.meant
    if meant.does(Act.PERSON):
        return Act.PERSON
    # "No, go back" is a command, and "no, goodbye" is an answer.
    allowed = STEERING if meant.does(Act.GOODBYE, Act.WAIT) else (*STEERING, Act.NO)
    if meant.names_anything or meant.assent or any(act not in allowed for act in meant.acts):
        return None
    return next((act for act in STEERING if meant.does(act)), None)


def gentle_command_in(heard: Heard) -> Act | None:
    """For words that have turned out to answer nothing."""
    return next((act for act in GENTLE if heard.meant.does(act)), None)


class Steering:
    def __init__(self, record: Record, repair: Repair, notices: list[Notice]) -> None:
        self._record = record
        self._repair = repair
        self._notices = notices

    def obey(self, command: Act, heard: Heard, asked: NeedsAnswer | None) -> bool:
        """False when the caller has had all the pauses that they can."""
        record = self._record
        match command:
            case Act.PERSON:
                record.begin_aside(PERSON, heard)
            case Act.GOODBYE:
                record.begin_aside(GOODBYE, heard)
            case Act.RESTART:
                record.begin_task([])
                self._tell("start_over")
            case Act.BACK:
                self._go_back()
            case Act.WAIT if asked:
                asking = record.ask(asked.question.key, asked.name, asked.about)
                asking.pauses += 1
                if asking.pauses > MOST_PAUSES + asked.question.patience:
                    return False
                self._repair.pause = Phrase.of("repair.take_your_time")
            case Act.HELP if asked:
                record.ask(asked.question.key, asked.name, asked.about).guided = True
                self._tell("help")
            case Act.REPEAT | Act.RECAP | Act.SLOWER:
                record.slow |= command is Act.SLOWER
                self._repair.repeat = True
            case Act.ROBOT:
                self._tell("robot")
            case Act.HELLO:
                self._tell("still_here")
        return True

    def _go_back(self) -> None:
        """The answer is reopened, not dropped, so that a question that is seldom asked is asked again."""
        record = self._record
        turn, last = max(
            ((fact.turn, name) for name, fact in record.facts.items() if fact.asked), default=(0, "")
        )
        if not last or last in record.sealed or turn < record.task_began:
            self._tell("cannot_go_back")
            return
        latest = record.facts[last]
        # One that is open already would stand in front of it.
        record.facts = {
            name: fact for name, fact in record.facts.items() if fact.whole or fact.value is not None
        }
        record.facts[last] = Fact(value=None, about=latest.about, scope=latest.scope, turn=turn, whole=False)

    def _tell(self, key: str) -> None:
        self._notices.append(Notice(Phrase.of(f"repair.{key}")))
