from hypothesis import given, settings
from hypothesis import strategies as st

from speech.locale import Locale
from speech.text.speakable import speakable
from speech.values import codes, emails, people, places

US = Locale("en", "US")
PIECES = "at dot dash @ . , - _ no sorry not a b o 0 7 1970 double gmail com in italy texas years ٣ ²"
TEXTS = st.text(max_size=2000) | st.lists(st.sampled_from(PIECES.split()), max_size=40).map(" ".join)
READERS = [
    emails.read_email,
    places.read_country,
    places.read_city,
    places.read_language,
    codes.read_code,
]


@settings(deadline=None, max_examples=300)
@given(TEXTS)
def test_any_text_gives_a_value_or_none(text):
    assert all(read(text, US) != "" for read in READERS)
    assert people.read_age(text, US) in {None, *range(121)}
    assert "@" in (emails.written_email(text) or "@")
    assert len(speakable(text).split()) <= 45
