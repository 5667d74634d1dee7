from datetime import UTC, datetime

import pytest

from ivr.sandbox.rsi import sandbox
from tests.harness import at

FORMS = {
    "in UTC": lambda moment: moment.astimezone(UTC),
    "with no offset": lambda moment: moment.replace(tzinfo=None),
}


@pytest.fixture(params=FORMS, autouse=True)
def rsi_writes_times(request, monkeypatch):
    def on_the_wire(value):
        return usually(FORMS[request.param](value) if isinstance(value, datetime) else value)

    usually = sandbox._on_the_wire
    monkeypatch.setattr(sandbox, "_on_the_wire", on_the_wire)


async def test_a_slot_is_searched_offered_and_read_back_in_the_practices_zone(line):
    call = await line.at_offers()
    await call.answer(slot="Thursday")
    assert "March 12th at 3:30 in the afternoon" in call.heard
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(12, 15, 30)]


async def test_an_appointment_is_spoken_and_reminded_of_in_the_practices_zone(line):
    call = await line.as_robert("when is my appointment?")
    assert "March 5th at 9 in the morning" in call.heard
    await call.answer(confirm_text="yes")
    await line.wait(25 * 3600)
    assert ["March 5th at 9 in the morning" in body for _, _, body in await line.texts()] == [True]
