"""Numbers, birth dates, names and contact details in Spanish. The cases are model-written."""

from datetime import date

import pytest

from speech.labels import Act
from speech.locale import Locale, vocabulary
from speech.matching.name_matching import sounds_like
from speech.values.birthdates import DateParts, keyed_birth_date, read_birth_date
from speech.values.codes import Channel, CodeTrouble, read_code
from speech.values.emails import read_email
from speech.values.names import Name, read_name
from speech.values.numbers import with_digits
from speech.values.phones import read_phone
from speech.values.spelling import read_spelling
from tests.listening import given, meant

ES = Locale("es", "US")
TODAY = date(2026, 6, 10)


@pytest.mark.parametrize(
    "topic",
    ["numbers", "birthdates", "phones", "spelling", "names", "name_matching", "likeness", "emails", "codes"],
)
def test_has_the_same_keys_as_english(topic):
    assert vocabulary("es", topic).keys() == vocabulary("en", topic).keys()


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("treinta y uno", "31"),
        ("Veintitrés", "23"),
        ("diez y seis", "16"),
        ("mil novecientos cincuenta y ocho", "1958"),
        ("dos mil nueve", "2009"),
        ("marzo quince mil novecientos ochenta", "marzo 15 1980"),
        ("primero de marzo", "1o de marzo"),
        ("una cita con un doctor", "una cita con un doctor"),
        ("en una semana", "en 1 semana"),
        ("a la una y cuarto", "a la 1 y cuarto"),
        ("un segundo, mil gracias", "un segundo, mil gracias"),
        ("treinta y un días", "31 dias"),
    ],
)
def test_numbers(said, written):
    assert with_digits(said, ES) == written


@pytest.mark.parametrize(
    ("said", "born"),
    [
        ("el veintitrés de abril de mil novecientos cincuenta y ocho", "1958-04-23"),
        ("primero de marzo del ochenta y cinco", "1985-03-01"),
        ("1ro de marzo de 1985", "1985-03-01"),
        ("1º de marzo de 1985", "1985-03-01"),
        ("1° de marzo del 85", "1985-03-01"),
        ("treinta y uno de julio del dos mil nueve", "2009-07-31"),
        ("mayo dos mil novecientos setenta", "1970-05-02"),
        ("mayo veinte dos mil uno", "2001-05-20"),
        ("25/12/1960", "1960-12-25"),
        ("12/25/1960", "1960-12-25"),
        ("cuatro del once del sesenta y dos", "1962-11-04"),
        ("cero cinco cero ocho diecinueve setenta", "1970-08-05"),
        ("5 de junio, perdón, de julio de 1950", "1950-07-05"),
        ("tengo 70 años, nací el 3 de enero del 56", "1956-01-03"),
        ("el 8 de mayo de 1,975", "1975-05-08"),
        ("el 8 de mayo del año 2000", "2000-05-08"),
        ("el 8 de mayo del 2000 3", "2003-05-08"),
        ("quince de enero de mil nueve ochenta y dos", "1982-01-15"),
        ("15 de enero de 1900 82", "1982-01-15"),
        ("dos de enero del novecientos cuarenta", "1940-01-02"),
        ("dos de enero del dos mil y tres", "2003-01-02"),
    ],
)
def test_birth_dates(said, born):
    assert read_birth_date(said, ES, TODAY) == (date.fromisoformat(born),)


def test_half_a_birth_date():
    assert read_birth_date("el doce de octubre", ES, TODAY) == DateParts(month=10, day=12)


def test_the_keypad_follows_the_country():
    assert keyed_birth_date("04111962", ES, TODAY) == date(1962, 4, 11)


def test_only_a_birth_date_is_spotted():
    assert given("quiero una cita, nací el 9 de agosto de 1971", locale=ES).born == (date(1971, 8, 9),)
    assert given("me operaron el 9 de agosto de 2019", locale=ES).born is None


@pytest.mark.parametrize(
    "said",
    [
        "cinco doce, cincuenta y cinco, cinco, cero uno, cuarenta y siete",
        "quinientos doce quinientos cincuenta y cinco cero ciento cuarenta y siete",
        "es el cinco uno dos triple cinco cero uno cuatro siete",
        "más uno 512 555 0147",
        "555 0147, código de área 512",
        "área 512, 555 0147",
        "512 555 0174, perdón, 0147",
        "un momento, tengo un celular, 512 555 01 47",
        "el 512 555 0147 nada más",
    ],
)
def test_phones(said):
    assert read_phone(said, ES).number == "+15125550147"


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ("cuarenta y ocho, veintiuno, cero nueve", "482109"),
        ("doble siete tres uno dos cero", "773120"),
        ("me llegó un código, es 48 21 09", "482109"),
        ("deme dos minutos", None),
        ("mándeme uno nuevo", None),
        ("cuatrocientos ochenta y dos ciento nueve", "482109"),
    ],
)
def test_codes(said, code):
    assert read_code(said, ES) == code


@pytest.mark.parametrize(
    ("said", "channel"),
    [
        ("por guasap", Channel.WHATSAPP),
        ("al correo electrónico", Channel.EMAIL),
        ("no tengo WhatsApp", Channel.EMAIL),
        ("correo no", Channel.WHATSAPP),
        ("no, por correo", Channel.EMAIL),
        ("no por correo, por WhatsApp", Channel.WHATSAPP),
        ("por WhatsApp, no, mejor por correo", Channel.EMAIL),
        ("por correo no, por WhatsApp", Channel.WHATSAPP),
        ("por WhatsApp no tengo correo", Channel.WHATSAPP),
        ("ninguno de los dos", None),
        ("no sé", None),
        ("los dos no", None),
    ],
)
def test_channels(said, channel):
    assert given(said, "channel", ES).channel == channel


def test_neither_channel():
    assert given("no tengo ni WhatsApp ni correo", "channel", ES).has_no_channel
    assert given("por mensaje de texto", "channel", ES).channel is None


@pytest.mark.parametrize(
    ("said", "trouble"),
    [
        ("no me ha llegado", CodeTrouble.NOT_RECEIVED),
        ("mándemelo otra vez", CodeTrouble.NOT_RECEIVED),
        ("ese no es mi número", CodeTrouble.WRONG_ADDRESS),
        ("mejor mándelo por correo", CodeTrouble.OTHER_CHANNEL),
        ("ya me llegó", None),
        ("no encuentro mis lentes", None),
    ],
)
def test_code_trouble(said, trouble):
    assert given(said, "code", ES).code_trouble == trouble


@pytest.mark.parametrize(
    ("said", "letters"),
    [
        ("ge a erre ce i a", "GARCIA"),
        ("uve e ge a", "VEGA"),
        ("be larga a e zeta", "BAEZ"),
        ("ve chica e ele a", "VELA"),
        ("erre e i griega e ese", "REYES"),
        ("pe e eñe a", "PENA"),
        ("doble u i ele ese o ene", "WILSON"),
        ("B de burro, R de ratón, I, T de Tomás, O", "BRITO"),
        ("ce a ese te i doble ele o", "CASTILLO"),
        ("a ene de erre a de e", "ANDRADE"),
        ("de de dedo i a zeta", "DIAZ"),
        ("se escribe hache u e erre te a", "HUERTA"),
        ("M-E-N-D-E-Z", "MENDEZ"),
        ("López, ele o pe e zeta", "LOPEZ"),
        ("no sé", None),
        ("de ese no", None),
        ("María de León", None),
        ("y a ese se le ve", None),
    ],
)
def test_spelling(said, letters):
    assert read_spelling(said, ES) == letters


@pytest.mark.parametrize(
    ("said", "first", "last"),
    [
        ("Me llamo Rosa Quintero.", "Rosa", "Quintero"),
        ("sí soy pedro salas mora", "Pedro", "Salas Mora"),
        ("José Luis Ortega Ruiz", "José Luis", "Ortega Ruiz"),
        ("Ana Patricia Ortega", "Ana Patricia", "Ortega"),
        ("María del Carmen de la Cruz Peña", "María Del Carmen", "De La Cruz Peña"),
        ("Juan de la Rosa", "Juan", "De La Rosa"),
        ("Juan de la Rosa Mora", "Juan", "De La Rosa Mora"),
        ("Juan Carlos", "Juan Carlos", ""),
        ("Ana de la O", "Ana", "De La O"),
        ("Elsa Mora del tres de mayo", "Elsa", "Mora"),
        ("la señora Ibarra", "", "Ibarra"),
        ("Julio Vega, para servirle", "Julio", "Vega"),
        ("es para mi hija, se llama Inés Mora", "Inés", "Mora"),
        ("mi nombre es Elsa y mi apellido es Mora", "Elsa", "Mora"),
        ("Sí, mi nombre es Elsa.", "Elsa", ""),
        ("Elsa Mora, 3 de mayo de 1950", "Elsa", "Mora"),
        ("Elsa Vázquez con zeta", "Elsa", "Vázquez"),
        ("mis apellidos son Salas Mora", "", "Salas Mora"),
    ],
)
def test_names(said, first, last):
    assert read_name(said, ES) == Name(first, last)


@pytest.mark.parametrize(
    "said",
    [
        "quiero una cita",
        "no sé",
        "el martes",
        "de la mañana",
        "¿mande?",
        "tres de mayo",
        "la verdad no me acuerdo",
        "la cita",
        "de nada",
    ],
)
def test_other_talk_is_no_name(said):
    assert read_name(said, ES) is None


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("me llamo elsa mora y necesito una cita", Name("Elsa", "Mora")),
        ("Soy Elsa Mora y llamo por mi esposo", None),
        ("soy paciente del doctor Mora", None),
        ("Soy de Puerto Rico", None),
        ("Quiero una cita para mi hijo Iván Mora", Name("Iván", "Mora")),
    ],
)
def test_spotted_names(said, name):
    assert given(said, locale=ES).name == name


@pytest.mark.parametrize(
    ("heard", "first", "last", "same"),
    [
        ("Pepe Basques", "José", "Vázquez", True),
        ("Chuy Ernandes", "Jesús", "Hernández Soto", True),
        ("Lupe Castiyo", "Guadalupe", "Castillo", True),
        ("Paco Sepeda Ruiz", "Francisco", "Cepeda", True),
        ("Jimena Giménez", "Ximena", "Jiménez", True),
        ("José Mora", "José Luis", "Mora", True),
        ("José Luis Mora", "José", "Mora", True),
        ("María Carmen Mora", "María del Carmen", "Mora", True),
        ("Mario Mora", "María", "Mora", False),
        ("Luisa Mora", "Luis", "Mora", False),
        ("José Antonio Mora", "José Luis", "Mora", False),
        ("Juan Carlos", "Juan Carlos", "Mora", False),
        ("Paco Mora", "Pablo", "Mora", False),
        ("Elsa Mora", "Elsa", "Quintero", False),
    ],
)
def test_name_matching(heard, first, last, same):
    assert sounds_like(read_name(heard, ES), Name(first, last), ES) == same


@pytest.mark.parametrize(
    ("said", "address"),
    [
        ("mi correo es rosa punto mora arroba gmail punto com", "rosa.mora@gmail.com"),
        ("rosa guion bajo mora ochenta y cinco arroba jotmail punto com", "rosa_mora85@hotmail.com"),
        ("Rosa guión Mora arroba yahoo punto com punto eme equis", "rosa-mora@yahoo.com.mx"),
        ("jota ele uve e ge a arroba ge mail", "jlvega@gmail.com"),
        ("juan de la cruz, todo junto, arroba outlook.com", "juandelacruz@outlook.com"),
        ("be de burro mora arroba gmail punto con", "bmora@gmail.com"),
        ("Es rosa@example.org.", "rosa@example.org"),
        ("rosa arroba gmail, perdón, arroba yahoo punto com", "rosa@yahoo.com"),
        ("no me acuerdo", None),
        ("jota mora arroba gmail punto com", "jmora@gmail.com"),
    ],
)
def test_emails(said, address):
    assert read_email(said, ES) == address


@pytest.mark.parametrize(
    ("said", "has_none"), [("no tengo correo", True), ("No, no uso eso.", True), ("sí tengo correo", False)]
)
def test_having_no_email(said, has_none):
    assert meant(said, "email", ES).does(Act.HAS_NONE) == has_none
