"""Real sockets to `ivr serve`, followed by its turn log."""

import asyncio
import json
import time
from contextlib import suppress
from urllib.parse import urlsplit

from websockets import WebSocketException, connect

from ivr.sandbox.twilio.relay import Question
from ivr.wording.sentences import sentences

LONGEST_WAIT_SECONDS = 15
HOLD_WORDS = sentences("en")["repair.hold"]


class Wires:
    def __init__(self, log, servers):
        """`servers` gives those to try, in order."""
        self._log, self._servers = log, servers
        self._read_to, self._asking, self._last_words = 0, {}, {}

    async def connect(self, url, headers):
        for server in self._servers():
            with suppress(OSError, WebSocketException):
                address = server.url.replace("http", "ws") + urlsplit(url).path
                options = {"proxy": None, "compression": None, "close_timeout": 1, "open_timeout": 5}
                return Socket(await connect(address, additional_headers=headers, **options), self._last_words)
        raise ConnectionError

    async def question(self, call_id):
        # The line speaks by itself after a hold, so the log may be ahead of what the caller has heard.
        if self._last_words.get(call_id) in HOLD_WORDS:
            return Question("hold")
        with self._log.open("rb") as log:
            log.seek(self._read_to)
            for line in log:
                if line.endswith(b"\n"):
                    self._read_to += len(line)
                    if b'"event": "turn"' in line:
                        turn = json.loads(line)
                        self._asking[turn["call"]] = turn["ask"]
        return Question(self._asking.get(call_id))


class Socket:
    def __init__(self, connection, last_words):
        self.last_wait = 0
        """Seconds from the latest answer's last frame, or the setup, to the first frame of its reply."""
        self._connection = connection
        self._last_words, self._call_id = last_words, None
        self._is_broken = False
        self._sent_at = None

    @property
    def is_open(self):
        return not self._is_broken and self._connection.close_code is None

    async def send(self, frame):
        with suppress(WebSocketException):
            await self._connection.send(json.dumps(frame) if isinstance(frame, dict) else frame)
        if isinstance(frame, dict) and frame["type"] in ("setup", "prompt", "dtmf"):
            self._call_id = frame.get("callSid", self._call_id)
            self._sent_at = time.perf_counter()

    async def close(self):
        self._is_broken = True
        await self._connection.close()

    def cut(self):
        self._is_broken = True
        self._connection.transport.abort()

    async def received(self, seconds):
        """A real line may be slow, so any wait at all is as long as Twilio would give a webhook."""
        frames = []
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                while seconds and not (frames and (frames[-1].get("last") or frames[-1]["type"] == "end")):
                    frames.append(json.loads(await self._connection.recv()))
                    self._last_words[self._call_id] = frames[-1].get("token")
                    if self._sent_at:
                        self.last_wait = time.perf_counter() - self._sent_at
                        self._sent_at = None
        except TimeoutError:
            self.cut()
        except WebSocketException:
            self._is_broken = True
        return frames

    def pass_time(self, seconds):
        """Speech takes none here, so the line must be told when it has finished."""
