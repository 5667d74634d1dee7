"""Steps of a video visit call, shared by its tests."""

from tests.harness import STRANGER

NEED = "I have a sore throat and a cough since Sunday"
OPENING = {"intent": "I need a doctor now", "confirm_video": "yes", "confirm_can_receive": "yes"}
CONTEXT = {"need": NEED, "city": "Austin", "age": "thirty four", "language": "English is fine"}
PATIENT = {"name": "Dana Reyes", "gender": "female"}
BY_EMAIL = {"channel": "email", "email": "dana at example dot com", "confirm_email": "yes"}
BY_WHATSAPP = {"channel": "WhatsApp"}


async def at_times(line, caller=STRANGER):
    call = await line.call(caller)
    return await call.answer(**OPENING, confirm_caller_id="yes", **CONTEXT)


async def at_code(line, channel=BY_WHATSAPP, caller=STRANGER):
    call = await at_times(line, caller)
    return await call.answer(slot="thirty minutes", **channel, **PATIENT)


async def with_link(line, channel=BY_WHATSAPP):
    call = await at_code(line, channel)
    return await call.answer(code=code(line))


def code(line):
    return line.doctorsa.codes[-1].code


def session(line):
    return line.doctorsa.sessions[-1]


def steps(line, operation):
    return [exchange for exchange in line.doctorsa.exchanges if exchange.operation == operation]
