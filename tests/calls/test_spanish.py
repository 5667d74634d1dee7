import re
from string import ascii_lowercase

import pytest

from ivr.sandbox.world import LINE_NUMBER
from ivr.wording.sentences import sentences
from tests.harness import ROBERT_PHONE, ROBERTS, STRANGER, at
from tests.video import code, session

JOSE_PHONE = "+15125550161"
JOSE = {"name": "Me llamo José García López", "dob": "diecisiete de febrero del setenta y uno"}
ROBERTO = {"name": "Robert O'Neill", "dob": "treinta de julio de mil novecientos cuarenta y cuatro"}


def words_of(language):
    text = " ".join(variant for key, variants in sentences(language).items() for variant in variants)
    return set(re.findall(r"[^\W\d]+", re.sub(r"\{.*?\}", "", text).lower()))


# Words that are in the practice's own names and addresses, which stay as they are.
ONLY_ENGLISH = (
    words_of("en")
    - words_of("es")
    - {"ear", "office", "check", "new", "patient", "street", "apartment", "full"}
    - set(ascii_lowercase)  # Names are spelled back.
)


@pytest.fixture
async def spanish(line):
    """Starts calls in Spanish, and afterwards finds no English in them or in their texts."""
    calls = []

    async def call(caller):
        calls.append(await line.call(caller))
        return await calls[-1].answer(intent="9")

    yield call
    texts = [re.sub(r"https\S+", "", body) for channel, _, body in await line.texts() if channel == "sms"]
    for each in calls:
        after_the_key = each.phone.transcript[each.phone.transcript.index(("caller", "9")) :]
        said = " ".join([*(text for speaker, text in after_the_key if speaker == "line"), *texts])
        assert set(re.findall(r"[^\W\d]+", said.lower())) & ONLY_ENGLISH == set()
        for relay in each.phone.relays[1:]:
            assert {frame["lang"] for frame in relay.frames if "lang" in frame} == {"es-US"}
        for exchange in (sent for sent in each.phone.exchanges[1:] if "<Connect" not in sent.body):
            assert "Joanna" not in exchange.body or "/briefing" in exchange.url
            assert 'language="en-US"' not in exchange.body


@pytest.mark.only_by("gather")
async def test_the_greeting_offers_spanish_in_its_own_voice_and_can_be_talked_over(line):
    document = (await line.call()).phone.exchanges[0].body
    gather = document[document.index("<Gather") :]
    assert '<Say voice="Polly.Lupe-Neural" language="es-US">Para español, oprima 9.</Say>' in gather


async def test_booking_with_its_text_and_reminder(line, spanish):
    call = await spanish(JOSE_PHONE)
    assert "emergencia" in call.heard
    await call.answer(
        intent="Quiero una cita para que me revisen un lunar con la doctora Raman",
        **JOSE,
    )
    await call.answer(when="mañana por la mañana", slot="mejor el doce de marzo a las tres y media")
    assert "el jueves 12 de marzo a las 3:30 de la tarde" in call.heard
    await call.answer(confirm_booking="sí, por favor", confirm_text="claro")
    await call.answer(anything_else="Perdón, ¿a qué hora me dijo?")
    assert "12 de marzo a las 3:30" in call.heard
    await call.answer(anything_else="no, gracias")
    [visit] = line.visits("José", "García-López")
    assert (visit.start, visit.procedure.name) == (at(12, 15, 30), "Mole Check")
    await line.wait((at(11, 16) - line.clock()).total_seconds())
    await line.messages.text_in(JOSE_PHONE, LINE_NUMBER, "ahí estaré")
    assert (len(await line.texts()), visit.status) == (3, "confirmed")


async def test_looking_up_confirming_and_cancelling(line, spanish):
    call = await spanish(ROBERT_PHONE)
    await call.answer(intent="¿cuándo es mi cita?", **ROBERTO, confirm_text="no")
    await call.answer(anything_else="quiero confirmar mi cita del jueves", confirm_attendance="sí")
    await call.answer(
        anything_else="necesito cancelar una cita",
        appointment="la del martes",
        confirm_cancel="sí, cancélela",
    )
    assert [(visit.start, visit.status) for visit in line.visits(*ROBERTS)] == [(at(5, 9), "confirmed")]


async def test_moving(line, spanish):
    call = await spanish(ROBERT_PHONE)
    await call.answer(intent="quiero cambiar mi cita del jueves para el viernes a las diez", **ROBERTO)
    await call.answer(confirm_booking="sí", confirm_cancel="sí")
    assert line.starts(*ROBERTS) == [at(6, 10), at(10, 11)]


async def test_registering(line, spanish):
    call = await spanish(STRANGER)
    await call.answer(
        intent="quiero registrarme como paciente nueva", name="Ana Peña Ruiz", confirm_name="sí"
    )
    await call.answer(
        dob="4 11 1990", confirm_caller_id="sí", email="ana punto ruiz arroba example punto com"
    )
    await call.answer(
        confirm_email="correcto",
        address="4210 Oak Street",
        zip="siete ocho siete dos tres",
        confirm_register="sí",
    )
    ana = line.rsi.patient("Ana", "Peña Ruiz")
    assert (str(ana.date_of_birth), ana.email, call.asking) == (
        "1990-11-04",
        "ana.ruiz@example.com",
        "reason",
    )


async def test_updating_and_asking(line, spanish):
    call = await spanish(JOSE_PHONE)
    await call.answer(intent="¿cuál es su horario?")
    assert "de lunes a viernes, de las 8 a las 5" in call.heard
    await call.answer(anything_else="necesito cambiar mi número de teléfono", **JOSE)
    await call.answer(phone="cinco uno dos, cinco cinco cinco, cero uno ochenta y ocho", confirm_update="sí")
    assert line.rsi.patient("José", "García-López").phone == "5125550188"


async def test_a_video_visit_tells_doctorsa_the_language(line, spanish):
    call = await spanish(STRANGER)
    await call.answer(
        intent="necesito una consulta por video",
        confirm_video="sí",
        confirm_can_receive="sí",
        confirm_caller_id="sí",
    )
    await call.answer(
        need="me duele la garganta desde el domingo", city="estoy en Austin", age="treinta y cuatro años"
    )
    await call.answer(
        language="sí", slot="media hora", channel="por correo", email="ana arroba example punto com"
    )
    await call.answer(confirm_email="sí", name="Ana Ruiz", gender="mujer")
    await call.answer(code=code(line))
    line.doctorsa.pay(session(line))
    line.doctorsa.assign(session(line))
    await call.answer(hold="")
    await line.wait(6)
    assert (session(line).language, session(line).slot_offset, len(await line.texts())) == ("es", 30, 2)


async def test_staff_are_told_the_language(line, spanish):
    call = await spanish(JOSE_PHONE)
    await call.answer(intent="necesito resurtir mi receta")
    assert "They are speaking Spanish" in await call.staff_press("2")
    await call.answer(message="Se me acabó la crema")
    await call.answer(message="la farmacia de la calle Ocho", name="José García", confirm_caller_id="sí")
    assert [(task.language, task.topic) for task in await line.tasks()] == [("es", "refills")]


@pytest.mark.parametrize(
    ("words", "number"), [("mi esposo no puede respirar", "9 1 1"), ("ya no quiero vivir", "9 8 8")]
)
async def test_emergencies(line, spanish, words, number):
    call = await spanish(STRANGER)
    await call.say(words)
    assert number in call.heard
    assert (await line.tasks())[0].concern.urgent


async def test_an_emergency_in_spanish_on_an_english_call_is_answered_in_spanish(line):
    call = await line.at_offers()
    await call.say("no puedo respirar")
    assert "cuelgue y marque el 9 1 1" in call.heard


async def test_asking_for_spanish_keeps_the_callers_place(line):
    call = await line.at_offers()
    await call.answer(slot="can we do this in Spanish?")
    assert "el martes 10 de marzo a las 3:30" in call.heard
    await call.answer(slot="el miércoles", confirm_booking="English please")
    await call.answer(confirm_booking="yes")
    assert line.starts() == [at(11, 16)]


async def test_a_request_made_in_spanish_is_not_asked_for_again(line):
    call = await line.call()
    await call.answer(intent="hola, quiero hacer una cita")
    assert call.heard.endswith("apellido del paciente?")


async def test_a_doctor_who_speaks_spanish_is_no_request_to_switch(line):
    call = await line.call()
    await call.answer(intent="I'd like an appointment with a doctor who can speak Spanish")
    assert call.heard.endswith("first and last name?")


@pytest.mark.parametrize(
    ("languages", "ending"),
    [
        (["Spanish", "English"], "For English, press 9. ¿En qué le puedo ayudar?"),
        ("en", "9 1 1. How can I help?"),
    ],
)
async def test_the_practice_chooses_its_languages(line, languages, ending):
    line.practice["languages"] = languages
    await line.restart()
    assert (await line.call()).heard.endswith(ending)
