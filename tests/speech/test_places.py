import pytest

from tests.listening import given


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("the States", "US"),
        ("U.S.", "US"),
        ("Holland", "NL"),
        ("Northern Ireland", "GB"),
        ("Turkey", "TR"),
        ("Trinidad and Tobago", "TT"),
        ("New Mexico", "US"),
        ("Atlanta, Georgia", "US"),
        ("Tbilisi, Georgia", "GE"),
        ("Lebanon, Ohio", "US"),
        ("not Spain, Portugal", "PT"),
        ("Austria, sorry, Germany", "DE"),
        ("I live in Canada but I'm in Peru", "PE"),
        ("Georgia", None),
        ("South America", None),
        ("I'm not in the US", None),
        ("can you help us", None),
    ],
)
def test_reads_a_country(text, code):
    assert given(text, "country").country == code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("we're on holiday in Spain and my ear hurts", "ES"),
        ("Rome, Italy", "IT"),
        ("im in amman jordan", "JO"),
        ("calling from the UK", "GB"),
        ("I'm in Italy, sorry, I need a doctor", "IT"),
        ("I got back from Mexico", None),
        ("I'm in New Mexico", "US"),
        ("I'm in New England", "US"),
        ("I'm in Atlanta, Georgia", "US"),
        ("I'm in Lebanon, Ohio", "US"),
        ("I'm in Spain next week", None),
        ("I'm in South America", None),
        ("I'm from India", None),
        ("I ate a turkey sandwich", None),
        ("Michael Jordan", None),
        ("this is Chad", None),
        ("please help us", None),
        ("contact us", None),
    ],
)
def test_spots_only_where_the_caller_is_now(text, code):
    assert given(text, "need").country == code


def test_knows_when_the_caller_is_elsewhere():
    assert all(given(t, "city").is_abroad for t in ["I'm abroad", "I'm not in the U.S.", "different country"])
    assert not any(given(t, "city").is_abroad for t in ["I'm not abroad", "I was overseas", "not in Spain"])


@pytest.mark.parametrize(
    ("text", "city"),
    [
        ("I'm in Austin, Texas", "Austin"),
        ("um salt lake city utah right now", "Salt Lake City"),
        ("New York", "New York"),
        ("new york new york", "New York"),
        ("I'm in New York City", "New York City"),
        ("Mexico City", "Mexico City"),
        ("I'm in Kansas City, Missouri", "Kansas City"),
        ("São Paulo, Brazil", "São Paulo"),
        ("rio de janeiro", "Rio de Janeiro"),
        ("McAllen", "McAllen"),
        ("Singapore", "Singapore"),
        ("Lebanon, Ohio", "Lebanon"),
        ("Dallas, no, Fort Worth", "Fort Worth"),
        ("not Dallas, Waco", "Waco"),
        ("just outside Denver", "Denver"),
        ("I don't know", None),
        ("yes", None),
        ("sounds good", None),
        ("Italy", None),
        ("I'm in the United States", None),
        ("Texas", None),
        ("I'm at home", None),
        ("my ear hurts a lot", None),
    ],
)
def test_reads_a_city(text, city):
    assert given(text, "city").city == city


@pytest.mark.parametrize(
    ("text", "city"),
    [
        ("I'm in San Antonio, Texas and I need a doctor", "San Antonio"),
        ("no, the city is Dallas", "Dallas"),
        ("I'm in Dallas", "Dallas"),
        ("I'm in Mexico City", "Mexico City"),
        ("I'm in New Mexico", None),
        ("I'm in West Virginia", None),
        ("I'm in northern Italy", None),
        ("I'm in bed in Texas", None),
        ("the city is wrong", None),
    ],
)
def test_spots_the_city_that_the_caller_is_in(text, city):
    assert given(text, "need").city == city


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("no, Spanish", "es"),
        ("not English, Italian", "it"),
        ("Español", "es"),
        ("No, English", "en"),
        ("Mandarin, my English is not good", "zh"),
        ("French or German", "fr"),
        ("no English", None),
        ("I don't speak English", None),
    ],
)
def test_reads_a_language(text, code):
    assert given(text, "language").language == code


def test_spots_a_language_only_when_it_is_asked_for():
    assert given("a doctor who speaks Italian", "need").language == "it"
    assert given("a Polish-speaking doctor", "need").language == "pl"
    assert given("I ate Thai food", "need").language is None
    assert given("I don't speak French", "need").language is None
