"""What a video visit needs to know, and which details are to change: read from the words that were marked."""

from dataclasses import replace

from speech.context import Context, Wanted
from speech.interpretation import Channel, CodeTrouble, ContactField, Given, Interpretation
from speech.labels import Act, Asked, Field, Role
from speech.text.words import kinds_named, plain
from speech.values import people, places
from speech.values.birthdates import read_birth_date
from speech.values.when import age_on

LONGEST_BARE_ANSWER = 2
ASKED_FOR = {
    Wanted.COUNTRY: Field.COUNTRY,
    Wanted.AGE: Field.AGE,
    Wanted.GENDER: Field.GENDER,
    Wanted.LANGUAGE: Field.LANGUAGE,
    Wanted.CHANNEL: Field.CHANNEL,
    Wanted.DETAIL: Field.DETAIL,
}
# The remedy that is asked for outweighs the complaint that comes with it.
TROUBLES = {
    Act.OTHER_CHANNEL: CodeTrouble.OTHER_CHANNEL,
    Act.WRONG_ADDRESS: CodeTrouble.WRONG_ADDRESS,
    Act.NOT_RECEIVED: CodeTrouble.NOT_RECEIVED,
}


class Particulars:
    def __init__(self, meant: Interpretation, text: str, context: Context) -> None:
        self._meant = meant
        self._text = text
        self._context = context
        self._locale = context.locale

    def added_to(self, given: Given) -> Given:
        meant, city = self._meant, self._city()
        channel, has_no_channel = self._channel()
        left = {places.read_country(each, self._locale) for each in meant.pieces(Field.COUNTRY, Role.REFUSED)}
        return replace(
            given,
            contact_fields=tuple(
                map(ContactField, self._kinds(self._words(Field.DETAIL), "addresses", "details"))
            ),
            city=city,
            country=self._country(city or ""),
            is_abroad=meant.does(Act.ABROAD) or self._locale.country in left,
            language=places.read_language(" ".join(self._words(Field.LANGUAGE)), self._locale),
            age=self._age(given.digits),
            gender=self._gender(),
            channel=channel,
            has_no_channel=has_no_channel,
            code_trouble=next((trouble for act, trouble in TROUBLES.items() if meant.does(act)), None),
        )

    def _words(self, field: Field) -> list[str]:
        """A recogniser may garble a short answer past the tagger's knowing, so that is read whole."""
        meant, marked = self._meant, self._meant.pieces(field)
        is_asked = self._context.wanted is not None and ASKED_FOR.get(self._context.wanted) is field
        is_bare = len(plain(self._text).split()) <= LONGEST_BARE_ANSWER and len(marked) == len(meant.mentions)
        return [self._text] if is_asked and is_bare and (marked or not meant.acts) else marked

    def _kinds(self, said: list[str], topic: str, table: str) -> list[str]:
        kinds = (kind for words in said for kind in kinds_named(words, self._locale.language, topic, table))
        return list(dict.fromkeys(kinds))

    def _city(self) -> str | None:
        if self._context.wanted is Wanted.CITY and places.is_also_city(self._text, self._locale):
            return places.read_city(self._text, self._locale)
        named = self._meant.pieces(Field.CITY)
        larger = self._meant.pieces(Field.COUNTRY)
        if not named and self._context.wanted is Wanted.CITY:
            named = [each for each in larger if places.is_also_city(each, self._locale)]
        # There is a Lebanon in Ohio, but with no state it is the country.
        named = [each for each in named if larger or places.may_be_city(each, self._locale)]
        cities = {places.read_city(each, self._locale) for each in named}
        return cities.pop() if len(cities) == 1 else None

    def _country(self, city: str) -> str | None:
        named = self._words(Field.COUNTRY)
        if self._context.asked is not Asked.WHERE and not city:
            # It decides which emergency number is given, so the tagger's word alone is not enough.
            named = [each for each in named if places.says_is_in(self._text.partition(each)[0], self._locale)]
        # "Singapore" and "Dubai" answer either question.
        if (
            not named
            and self._context.asked is Asked.WHERE
            and (self._context.wanted is Wanted.COUNTRY or not city)
        ):
            named = self._meant.pieces(Field.CITY)
        return places.read_country(", ".join(named), self._locale, city)

    def _age(self, digits: str) -> int | None:
        # One number, such as "nineteen eighty five", is not both an age and a birth date.
        said = [] if digits and self._meant.pieces(Field.BORN) else self._words(Field.AGE)
        ages = {people.read_age(words, self._locale, self._text) for words in said} - {None}
        if self._context.wanted is not Wanted.AGE:
            # Days, weeks and months are as often a symptom's age, so a baby's is asked for.
            ages -= {0}
        elif not ages:
            today = self._context.today
            born = read_birth_date(" ".join(self._meant.pieces(Field.BORN)), self._locale, today)
            ages = {age_on(today, day) for day in born} if isinstance(born, tuple) else ages
        return ages.pop() if len(ages) == 1 else None

    def _gender(self) -> str | None:
        if self._context.wanted is not Wanted.GENDER:
            return None
        if self._meant.does(Act.HAS_NONE):
            return "other"
        said = self._words(Field.GENDER) or self._meant.pieces(Field.PATIENT)
        genders = self._kinds(said, "people", "genders")
        return genders.pop() if len(genders) == 1 else None

    def _channel(self) -> tuple[Channel | None, bool]:
        """The one that is chosen, or is left when the other is refused; and whether neither will do."""
        meant = self._meant
        if wanted := self._kinds(self._words(Field.CHANNEL), "codes", "channels"):
            return None if meant.does(Act.WAIT) else Channel(wanted[0]), False
        refused = set(
            map(Channel, self._kinds(meant.pieces(Field.CHANNEL, Role.REFUSED), "codes", "channels"))
        )
        if meant.does(Act.HAS_NONE, Act.NONE):
            refused |= {Channel.EMAIL} if self._context.asked is Asked.EMAIL else set(Channel)
        left = [channel for channel in Channel if channel not in refused]
        is_plain = len(left) == 1 and not meant.pieces(Field.CHANNEL, Role.ASIDE)
        return left[0] if is_plain else None, not left
