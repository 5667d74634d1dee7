"""A patient who texts, with the manners of a caller, so that one script can be played either way."""

from types import SimpleNamespace

from ivr.dialogue import Ask
from ivr.runtime.threads import Threads
from ivr.sandbox.world import LINE_NUMBER


class Texter:
    dialing = None

    def __init__(self, line, number):
        self.asking, self.heard = "intent", ""
        self.phone = SimpleNamespace(transcript=[], sid=None, ended=False)
        self._line, self._number = line, number
        self._read_to = len(line.messages.delivered)

    @property
    def everything_heard(self):
        return " ".join(text for speaker, text in self.phone.transcript if speaker == "line")

    def __repr__(self):
        return "\n".join(f"{speaker}: {text}" for speaker, text in self.phone.transcript)

    async def answer(self, **answers):
        for key, words in answers.items():
            assert self.asking == key, f"expected {key}, not {self.asking}:\n{self!r}"
            await self.say(words)
        return self

    async def say(self, words, **_):
        """Returns the replies."""
        await self.send(words.removesuffix("#"))
        return await self.read()

    async def send(self, words, **options):
        self.phone.transcript.append(("caller", words))
        await self._line.messages.text_in(self._number, LINE_NUMBER, words, **options)

    async def read(self):
        """All that has come since the last look."""
        line = self._line
        await line.settle()
        new, self._read_to = line.messages.delivered[self._read_to :], len(line.messages.delivered)
        replies = [message.body for message in new if message.to == self._number]
        self.phone.transcript += [("line", reply) for reply in replies]
        self.heard = " ".join(replies)
        if thread := await Threads(line.runtime.database, line.clock).latest(self._number):
            self.phone.sid, self.phone.ended = thread.row.id, not thread.is_live
            self.asking = (
                thread.saved.reply.key if thread.is_live and isinstance(thread.saved.reply, Ask) else None
            )
        line.clock.advance(seconds=5)  # To read it.
        return replies

    async def hang_up(self):
        """They text no more."""
        await self._line.wait(31 * 60)
        await self._line.runtime.tidy()
        await self._line.wait(5)
