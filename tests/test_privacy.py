"""Calls of every kind with marked details, none of which may turn up where it does not belong."""

import logging
import re
import tomllib
from datetime import date
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import unquote_plus

import structlog
from sqlalchemy import select

from ivr.observe.logs import configure_logging
from ivr.sandbox.rsi import Fault, seed
from ivr.sandbox.world import LINE_NUMBER, PUBLIC_URL
from ivr.storage.tables import metadata
from tests import video
from tests.desk import PASSWORD, Desk, add_account
from tests.harness import MOLE_CHECK, NEW_PATIENT

PHONE, NEW_PHONE, VIDEO_PHONE = "+15125550181", "+15125550182", "+15125550183"
MARKS = (
    *(
        "Zebulon",
        "Quarrington",
        "Yolanda",
        "Xanthippe",
        "Vanterpool",
        "Wisteria",
        "quokka",
        "1947-08-23",
        "08231947",
    ),
    *("Mole Check", "psoriasis", "chest pain", "sore throat", "shingles", "pat_", "apt_"),
    *(phone.removeprefix("+1") for phone in (PHONE, NEW_PHONE, VIDEO_PHONE)),
)


async def marked_calls(line):
    """Returns the URLs that Twilio and the desk's browser were sent to."""
    line.rsi.add_patient(
        "Zebulon", "Quarrington", date(1947, 8, 23), PHONE[2:], "quokka@example.com", seed.PATIENTS[0][-1]
    )
    line.rsi.faults.add("book", Fault.INTERNAL_AFTER)
    booking = await line.call(PHONE)
    await booking.answer(intent=f"{MOLE_CHECK} on March 12th at 3:30")
    await booking.answer(
        name="Zebulon Quarrington",
        dob="08231947",
        existing_patient="yes",
        confirm_booking="yes",
        confirm_text="yes",
    )
    await booking.answer(anything_else="I need a refill for my psoriasis")
    await booking.desk("no-answer")
    await booking.answer(message="the psoriasis cream")
    await booking.say("I have chest pain")

    joining = await line.call(NEW_PHONE)
    details = {
        "name": "Yolanda Vanterpool",
        "email": "quokka at example dot org",
        "address": "12 Wisteria Lane",
    }
    await joining.answer(**NEW_PATIENT | details, confirm_register="yes")

    visit = await video.at_times(line, VIDEO_PHONE)
    await visit.answer(
        slot="thirty minutes", **video.BY_WHATSAPP, name="Xanthippe Vanterpool", gender="female"
    )
    await visit.answer(code=video.code(line))
    await line.messages.text_in(NEW_PHONE, LINE_NUMBER, "it's my shingles")
    texter = await line.texter(PHONE).answer(intent="put me on the waitlist")
    await texter.answer(name="Zebulon Quarrington", dob="8/23/1947", confirm_waitlist="yes")
    await line.wait(301)
    for call in (booking, joining, visit):
        await call.hang_up()
    await line.wait(5)
    await line.runtime.tidy()

    await add_account(line)
    desk = Desk(line)
    await desk.log_in()
    search = await desk.submit("/calls", number=f"Quarrington {PHONE}")
    task = re.search(r'action="/console(/tasks/\w+)"', (await desk.get("/")).text)[1]
    await desk.submit(f"{task}/draft", note="Ask about the shingles")
    assert "psoriasis" in await desk.read(f"/calls/{booking.phone.sid}")
    links = re.findall(r'(?:href|action)="([^"]*)"', search.text + (await desk.get("/")).text)
    exchanges = [exchange for call in (booking, joining, visit) for exchange in call.phone.exchanges]
    return [
        str(search.url),
        *(link for link in links if not link.startswith("tel:")),
        *(exchange.url for exchange in exchanges),
    ]


async def test_no_marked_detail_is_in_logs_metrics_urls_or_the_raw_database(line, tmp_path, capsys):
    configure_logging(logging.INFO)
    line.settings["ivr_metrics_token"] = "scraper"
    await line.restart()
    urls = await marked_calls(line)
    metrics = await line.http.get(f"{PUBLIC_URL}/metrics", headers={"Authorization": "Bearer scraper"})
    places = {
        "logs": capsys.readouterr().err,
        "metrics": metrics.text,
        "URLs": unquote_plus(" ".join(urls)),
        "rows": repr([await line.rows(select(table)) for table in metadata.sorted_tables]),
        "files": b"".join(file.read_bytes() for file in tmp_path.iterdir()).decode("latin-1"),
    }
    assert ('"trace_id"' in places["logs"], "ivr_open_tasks{" in places["metrics"]) == (True, True)
    secrets = [line.settings[name] for name in ("rsi_client_secret", "twilio_auth_token", "ivr_secret_key")]
    marks = (*MARKS, *secrets, PASSWORD, video.session(line).id)
    found = [
        (mark, place) for mark in marks for place, text in places.items() if mark.lower() in text.lower()
    ]
    assert found == []


def test_an_exception_is_logged_without_its_message(capsys):
    configure_logging()
    try:
        raise ValueError("Katherine" + "Whitfield")
    except ValueError:
        structlog.get_logger().exception("failed")
        logging.getLogger("uvicorn.error").exception("failed")
    logs = capsys.readouterr().err
    assert logs.count("ValueError") == 2
    assert "Whitfield" not in logs


def test_every_text_is_listed_with_its_grounds():
    root = Path(__file__).parents[1]
    keys = tomllib.loads((root / "ivr/wording/en.toml").read_text())["text"]
    listed = re.findall(r"`([a-z_*]+)`", (root / "docs/privacy.md").read_text().partition("## Every text")[2])
    assert [key for key in keys if not any(fnmatch(key, pattern) for pattern in listed)] == []
