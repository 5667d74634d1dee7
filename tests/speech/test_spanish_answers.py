from datetime import datetime

import pytest

from ivr.dialogue import Browse
from ivr.flows.booking.wishes import When
from ivr.flows.patients.identify import SEEN_BEFORE
from speech.guards.danger import Danger, spot_danger
from speech.labels import Act, Intent
from speech.locale import Locale
from speech.matching.meaning import Meaning
from speech.matching.meaning.glossary import glossed
from speech.values.addresses import AddressParts, read_address
from tests.listening import answer, given, heard, interpreter, meant, one_of, read_back, requests

SPANISH = Locale("es", "US")
NOW = datetime(2026, 3, 3, 9)  # A Tuesday.


@pytest.mark.parametrize(
    ("words", "first", "days", "time"),
    [
        ("mañana por la mañana", "04 00:00-12:00", 1, None),
        ("mañana de mañana", "04 00:00-12:00", 1, None),
        ("en la mañana", "03 00:00-12:00", 28, None),
        ("pasado mañana en la tarde", "05 12:00-19:00", 1, None),
        ("el lunes no puedo el miércoles sí", "04 00:00-00:00", 1, None),
        ("cualquier día menos el viernes", "03 00:00-00:00", 24, None),
        ("mañana no", "03 00:00-00:00", 27, None),
        ("no, el viernes", "06 00:00-00:00", 1, None),
        ("el martes, digo el miércoles", "04 00:00-00:00", 1, None),
        ("la otra semana", "09 00:00-00:00", 7, None),
        ("de hoy en ocho", "10 00:00-00:00", 1, None),
        ("del 10 al 15", "10 00:00-00:00", 6, None),
        ("el 4/11", "04 00:00-00:00", 1, None),
        ("entre las 9 y las 11 del jueves", "05 09:00-11:00", 1, None),
        ("trabajo hasta las cinco", "03 17:00-00:00", 28, None),
        ("el viernes, cuarto para las cuatro", "06 00:00-00:00", 1, "15:45"),
        ("el jueves tipo 4", "05 00:00-00:00", 1, "16:00"),
        ("el 5 a las siete y media de la tarde", "05 00:00-00:00", 1, "19:30"),
    ],
)
def test_time_wishes(words, first, days, time):
    wish = answer(When(), words, SPANISH)
    start, end = wish.windows[0]
    assert (f"{start:%d %H:%M}-{end:%H:%M}", len(wish.days)) == (first, days)
    assert (wish.time and f"{wish.time:%H:%M}") == time


@pytest.mark.parametrize("words", ["buenas tardes", "nací el 4 de mayo de 1960", "el 30 de febrero"])
def test_what_is_no_time_wish(words):
    assert answer(When(), words, SPANISH) is None


@pytest.mark.parametrize(
    ("expected", "wordings"),
    [
        (True, ["sí", "claro que sí", "cómo no", "ándele pues", "no hay problema", "sí, ¿dónde queda?"]),
        (False, ["claro que no", "sí pero el jueves", "mejor el viernes"]),
        (None, ["no sé", "¿sí?", "si quiere", "si no hay otra", "si es gratis", "déjeme ver"]),
    ],
)
def test_answers_to_a_read_back(expected, wordings):
    assert [words for words in wordings if read_back(words, locale=SPANISH) is not expected] == []


def test_a_no_before_a_comma_denies_nothing_after_it():
    names = ["Priya Raman", "Jane Smith"]
    assert answer(SEEN_BEFORE, "No, es mi primera vez", SPANISH) is False
    assert meant("No, quiero hablar con una persona", "slot", SPANISH).does(Act.PERSON)
    assert requests("No, quiero cancelar mi cita", SPANISH) == (Intent.CANCEL,)
    assert Intent.CANCEL not in requests("No quiero cancelar mi cita", SPANISH)
    assert one_of("No, con la doctora Raman", "provider", names, SPANISH) == 0
    assert meant("No, quiero otro doctor", "slot", SPANISH).does(Act.CHANGE_PROVIDER)
    assert not meant("No quiero otro doctor", "slot", SPANISH).does(Act.CHANGE_PROVIDER)
    assert given("No, es para mi hijo", "name", SPANISH).patient == "son"
    assert spot_danger("No, me duele el pecho", SPANISH) is Danger.EMERGENCY
    assert spot_danger("No me duele el pecho", SPANISH) is None


@pytest.mark.parametrize(
    ("words", "danger"),
    [
        ("mi bebé de tres semanas tiene fiebre", Danger.EMERGENCY),
        ("mi papá de repente no se le entiende nada y trae la cara rara", Danger.EMERGENCY),
        ("el niño agarró las pastillas de la abuela", Danger.EMERGENCY),
        ("mi familia estaría mejor si yo no estuviera", Danger.SELF_HARM),
        ("tuve un infarto hace cinco años y quiero un chequeo", None),
        ("no tengo dolor de pecho", None),
        ("Dolores Cruz", None),
    ],
)
def test_dangers(words, danger):
    alarm = interpreter().alarm(words, SPANISH)
    assert (alarm and alarm.danger) is danger


def test_a_reason_finds_the_practices_english_name():
    names = ["Mole Check", "Ear Pain", "Ear Wax Removal"]
    said = ["una mancha que creció", "me duele el oído", "tengo cerilla en el oído", "me duele la rodilla"]
    assert [Meaning.load().reasons(words, [[name] for name in names], SPANISH)[:1] for words in said] == [
        [0],
        [1],
        [2],
        [],
    ]


def test_the_longest_match_in_the_glossary_wins():
    assert glossed("¡No puedo respirar, Zoraida!", "es") == "can't breathe zoraida"


def test_other_answers():
    places = ["Mueller", "Downtown", "Lakeside"]
    assert [one_of(words, "location", places, SPANISH) for words in ("la primera", "la última")] == [0, 2]
    assert Browse.wanted_in(heard("¿no hay algo más tarde?", "slot", SPANISH)) is Browse.LATER
    assert given("mi hija tiene ocho meses", "age", SPANISH).age == 0
    assert given("tengo 3 días con fiebre", "need", SPANISH).age is None
    assert given("estoy en Los Ángeles", "city", SPANISH).city == "Los Ángeles"
    assert read_address("el 305 de la calle Sexta, departamento 2", SPANISH) == AddressParts(
        "305 6th Street", "Apartment 2"
    )
