import pytest

from ivr.config.settings import SettingsError, load_practice, load_settings

PRACTICE = (
    'name = "Oak Street"\ntimezone = "America/Chicago"\ncountry = "us"\ntransfer_number = "(512) 555-0199"\n'
)


def test_a_practice_file_as_windows_saves_it(tmp_path):
    file = tmp_path / "practice.toml"
    file.write_text(PRACTICE, "utf-8-sig", newline="\r\n")
    practice = load_practice(file)
    assert (practice.transfer_number, practice.emergency_number) == ("+15125550199", "911")


def test_values_as_people_type_them(tmp_path):
    file = tmp_path / "practice.toml"
    file.write_text("""
        Name = "Oak Street"
        TIMEZONE = "america/new york"
        country = "USA"
        transfer-number = 5125550199
        holidays = ["July 5, 2027", "12/24/2027", 2027-01-01]
        alert_numbers = "512.555.0191"
        minimum_notice = "90 Min"
        staff_only_ages = "13 to 17"
        sound_alike_names = "No"
        voice = "polly.ruth-neural"
        [Hours]
        MON = "9am-5PM"
        tue-thu = ["8:30-12", "1-5"]
    """)
    practice = load_practice(file)
    assert (practice.timezone.key, practice.country, practice.voice) == (
        "America/New_York",
        "US",
        "Polly.Ruth-Neural",
    )
    assert [str(day) for day in practice.holidays] == ["2027-07-05", "2027-12-24", "2027-01-01"]
    assert (practice.alert_numbers, practice.staff_only_ages) == (("+15125550191",), ((13, 17),))
    assert (practice.minimum_notice.seconds, practice.sound_alike_names, len(practice.hours)) == (
        5400,
        False,
        7,
    )


def practice_of(text, folder):
    (folder / "practice.toml").write_text(text)
    return load_practice(folder / "practice.toml")


@pytest.mark.parametrize(
    ("written", "days"),
    [
        ("Dec 24-26, 2026", "12-24 12-25 12-26"),
        ("24\u201326 December 2026", "12-24 12-25 12-26"),
        ("Dec 24, 25 and 31, 2026", "12-24 12-25 12-31"),
        ("Dec 31, 2026 - Jan 2, 2027", "12-31 01-01 01-02"),
        ("2026-12-24 to 2026-12-25", "12-24 12-25"),
        ("Thursday, Nov 26 & Friday, Nov 27, 2026", "11-26 11-27"),
    ],
)
def test_every_day_of_a_holiday_is_kept(tmp_path, written, days):
    practice = practice_of(f'{PRACTICE}holidays = ["{written}"]', tmp_path)
    assert [f"{day:%m-%d}" for day in practice.holidays] == days.split()


@pytest.mark.parametrize(
    "pasted", [PRACTICE.replace(" ", "\u00a0"), f"```toml\n{PRACTICE}```\n", f"\u200b{PRACTICE}"]
)
def test_a_file_that_was_pasted_from_a_page(tmp_path, pasted):
    assert practice_of(pasted, tmp_path).name == "Oak Street"


def test_an_answer_may_have_the_name_of_a_setting(tmp_path):
    practice = practice_of(f'{PRACTICE}[answers]\nlanguages = "We speak Spanish and Hindi."', tmp_path)
    assert ("languages" in practice.answers, "languages" in practice.model_fields_set) == (True, False)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (PRACTICE.replace("America/Chicago", "Central"), "timezone: use a time zone name"),
        (PRACTICE.replace('"us"', '"Narnia"'), "country: use a two-letter"),
        (PRACTICE.replace("(512) ", ""), "transfer_number: .*write the whole"),
        (PRACTICE + "holydays = 1", "holydays: is not a setting; did you mean holidays"),
        (PRACTICE + "[visit_types]\nnwe = 1", "visit_types: nwe: is not a setting; did you mean new"),
        (PRACTICE.replace("America/Chicago", "EST"), "timezone: use a time zone name"),
        (PRACTICE + 'hours = "whenever"', "hours: "),
        (PRACTICE + 'holidays = ["Dec 25"]', "holidays: .*with its year"),
        (PRACTICE + "minimum_notice = 2", "minimum_notice: write a number and a unit"),
        (PRACTICE + 'voice = "Joanna"', "voice: use one of"),
        (PRACTICE + 'greeting = "Hi from {clinic}"', "greeting: {clinic} cannot be used here"),
        (PRACTICE + '[wording.en]\nsay.godbye = "Bye"', "did you mean say.goodbye"),
        (PRACTICE + '[wording.en]\nsay.goodbye = "Bye {"', "say.goodbye: a { or } is not closed"),
        (PRACTICE + "[wording.en]\nsay.goodbye = 3", "say.goodbye: write a sentence"),
        (PRACTICE + '[wording.en]\nread_back.booking = "Okay?"', "must include {location}"),
        (PRACTICE + '[wording.xx]\nsay.goodbye = "Bye"', "one of the line's languages"),
        (PRACTICE + 'holidays = ["Dec 24 (half day), 2026"]', "holidays: .*write only dates"),
        (PRACTICE + 'holidays = ["Dec 30 - Jan 2, 2027"]', "holidays: .*both ends in full"),
        (PRACTICE + 'holidays = ["Monday, Dec 25, 2026"]', "holidays: .*is a Friday"),
        (
            PRACTICE + '[answers]\nparking = "Out back."\non_call_number = "512 555 0190"',
            "on_call_number: is below .answers",
        ),
        (PRACTICE + '[answers]\nhours = "Mon-Fri 9am-5pm"', "hours: is below .answers"),
        (PRACTICE + "[routes]\nholidays = [2027-01-01]", "holidays: is below .routes"),
        (PRACTICE + 'alert_numbers = ["512 555 0191 ext 4"]', "alert_numbers: .*extension"),
        (PRACTICE + "voice = \u201cPolly.Ruth-Neural\u201d", "curly quotes"),
        (PRACTICE + "keep_days = 3\nkeep_days = 4", "there twice"),
        (PRACTICE + "name = ", "line 5|end of document"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, text, named):
    file = tmp_path / "practice.toml"
    file.write_text(text)
    with pytest.raises(SettingsError, match=f"(?s)practice.toml.*({named})"):
        load_practice(file)


def test_bad_settings_are_named_without_their_values(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("IVR_SECRET_KEY=hunter2\nIVR_PUBLIC_URL=http://example.com\n")
    with pytest.raises(SettingsError, match=r"(?s)IVR_PUBLIC_URL: use https.*IVR_SECRET_KEY") as error:
        load_settings()
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("written", "seconds"),
    [('"1 second"', 1), ('"90s"', 90), ('"5 Minutes"', 300), ('"OFF"', None), ("false", None)],
)
def test_how_often_to_look_for_openings(tmp_path, written, seconds):
    file = tmp_path / "practice.toml"
    file.write_text(f"{PRACTICE}waitlist_check = {written}")
    every = load_practice(file).waitlist_check
    assert (every and every.total_seconds()) == seconds
