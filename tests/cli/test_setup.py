import re
import stat
from contextlib import AsyncExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from ivr.cli import main
from ivr.config.settings import load_practice
from ivr.sandbox.twilio import twiml
from ivr.sandbox.twilio.numbers import Numbers
from ivr.sandbox.world import ACCOUNT_SID, AUTH_TOKEN, LINE_NUMBER, World
from tests.desk import logged_in
from tests.harness import DESK
from tests.servers import Server, served


def test_init_writes_a_fresh_key_and_overwrites_nothing(tmp_path, monkeypatch):
    keys = []
    for folder in ("one", "two"):
        (tmp_path / folder).mkdir()
        monkeypatch.chdir(tmp_path / folder)
        CliRunner().invoke(main, ["init"])
        keys.append(re.search(r"IVR_SECRET_KEY=(\S{32,})", Path(".env").read_text())[1])
    Path("practice.toml").write_text("mine")
    assert "Kept .env" in CliRunner().invoke(main, ["init"]).stdout
    assert (Path("practice.toml").read_text(), keys[1] in Path(".env").read_text()) == ("mine", True)
    assert keys[0] != keys[1]
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600


def test_every_line_of_the_starter_file_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, ["init"])
    file = Path("practice.toml")
    assert not load_practice(file).hours
    file.write_text(re.sub(r"^# (?=\[|\S+ =|\")", "", file.read_text(), flags=re.MULTILINE))
    assert len(load_practice(file).model_fields_set) > 20


class Installation:
    """Real commands against stand-ins on loopback."""

    def __init__(self, folder):
        self.folder = folder
        self.world = World(folder)
        self.twilio = Numbers(ACCOUNT_SID, AUTH_TOKEN, LINE_NUMBER)
        self.urls = {}

    def server(self, **settings):
        return Server(self.world, self.folder, **{**self.urls, **settings})


@pytest.fixture
async def installation(tmp_path):
    installation = Installation(tmp_path)
    async with AsyncExitStack() as stack:
        apps = (installation.world.rsi.app, installation.world.doctorsa.app, installation.twilio.app)
        rsi, doctorsa, twilio = [await stack.enter_async_context(served(app)) for app in apps]
        installation.urls = {
            "rsi_api_base_url": rsi,
            "rsi_oauth_token_url": f"{rsi}/oauth/connect/token",
            "doctorsa_base_url": doctorsa,
            "twilio_api_base_url": twilio,
        }
        yield installation


async def test_connect_shows_asks_and_sets_and_then_check_passes(installation):
    twilio = installation.twilio
    twilio.number["voice_application_sid"] = "AP1"
    async with installation.server() as server:
        code, shown = await server.run("connect", typing="n\n")
        assert (code, twilio.updates) == (1, 0)
        assert f"voice_url: https://demo.twilio.com/welcome/voice/ -> {server.url}/voice\n" in shown
        assert (await server.run("connect", typing="y\n"))[0] == 0
        code, report = await server.run("check")
    fields = ("voice_url", "status_callback", "voice_fallback_url", "sms_url", "voice_application_sid")
    paths = [(twilio.number[field] or "").removeprefix(server.url) for field in fields]
    assert paths == ["/voice", "/voice/status", "/voice/fallback", "/sms", ""]
    assert (code, "FAIL" in report, twilio.updates) == (0, False, 1), report
    assert "New patients are booked as New Patient" in report
    assert not installation.world.rsi.writes
    assert not installation.world.doctorsa.sessions


async def test_check_says_what_to_do_about_each_mistake_and_creates_nothing(installation):
    world = installation.world
    world.practice |= {"visit_types.new": "Consult", "desk_only_reasons": ["Surgery"]}
    world.rsi.scopes.remove("appointments:book")
    world.doctorsa.channels = []
    code, report = await installation.server().run("check")
    assert code == 1
    for advice in (
        "lacks appointments:book",
        "Set visit_types.new",
        "has surgery",
        "Ask Doctorsa",
        "Run `ivr connect`",
        "Start `ivr serve`",
    ):
        assert advice in report
    assert [file.name for file in installation.folder.iterdir()] == ["practice.toml"]


async def test_check_and_connect_with_wrong_credentials(installation, tmp_path):
    wrong = {
        "rsi_client_secret": "wrong-secret",
        "twilio_auth_token": "wrong-token",
        "ivr_model_dir": str(tmp_path),
        "database_url": "sqlite:////no/such/folder/line.sqlite3",
        "doctorsa_base_url": installation.urls["rsi_api_base_url"],
    }
    server = installation.server(**wrong)
    code, report = await server.run("check")
    for name in (
        "RSI_CLIENT_SECRET",
        "TWILIO_AUTH_TOKEN",
        "IVR_MODEL_DIR",
        "DATABASE_URL",
        "DOCTORSA_BASE_URL",
    ):
        assert re.search(f"FAIL.*{name}", report)
    assert (code, "wrong-" in report, "Traceback" in report) == (1, False, False)
    assert (await server.run("connect", "--yes"))[0] == 2
    code, words = await installation.server(twilio_phone_number="+15125550101").run("connect", "--yes")
    assert (code, "TWILIO_PHONE_NUMBER" in words, installation.twilio.updates) == (2, True, 0)


async def test_the_static_fallback_is_valid_twiml_that_rings_the_desk(installation):
    _, document = await installation.server().run("fallback")
    notice, dial, _ = twiml.parse("application/xml", document.encode())
    assert "Ear & Skin Partners. In an emergency" in twiml.spoken_text(notice)
    assert twiml.dialed_number(dial) == DESK


async def test_the_static_fallback_for_texts_gives_the_emergency_number(installation):
    _, document = await installation.server().run("fallback", "--texts")
    [message] = ElementTree.fromstring(document)
    assert (message.tag, "911" in message.text) == ("Message", True)


async def test_connect_claims_every_way_by_which_a_text_can_come(installation):
    twilio, server = installation.twilio, installation.server()
    await server.run("connect", "--yes")
    assert twilio.number["sms_fallback_url"] == f"{server.url}/sms/fallback"
    assert twilio.sender["webhook"]["callback_url"] == f"{server.url}/sms"
    assert not twilio.service["use_inbound_webhook_on_number"], "the service of other numbers is left alone"


async def test_a_messaging_service_that_takes_the_texts_fails_the_check_until_connect(installation):
    twilio, server = installation.twilio, installation.server()
    await server.run("connect", "--yes")
    twilio.numbers_in_service = [LINE_NUMBER]
    assert re.search("FAIL.*Messaging Service Registered", (await server.run("check"))[1])
    await server.run("connect", "--yes")
    assert twilio.service["use_inbound_webhook_on_number"]
    assert "Messaging Service" not in (await server.run("check"))[1]


async def test_connect_points_each_sites_number_here_and_names_one_that_it_cannot(installation):
    twilio, north, south = installation.twilio, "+15125550103", "+15125550104"
    twilio.numbers.append(twilio.number | {"sid": "PN" + "1" * 32, "phone_number": north})
    installation.world.practice |= {
        'locations."Mueller Office".number': north,
        'locations."Downtown Clinic".number': south,
    }
    server = installation.server()
    _, words = await server.run("connect", "--yes")
    assert [number["voice_url"] for number in twilio.numbers] == [f"{server.url}/voice"] * 2
    assert f"{south} is not in this Twilio account" in words


async def test_check_names_the_line_of_a_name_that_rsi_does_not_have(installation):
    installation.world.practice['providers."Pria Raman".new_patients'] = False
    _, report = await installation.server().run("check")
    number = int(re.search(r"FAIL.* line (\d+): providers has Pria Raman.*mean Priya Raman", report)[1])
    assert "Pria Raman" in (installation.folder / "practice.toml").read_text().splitlines()[number - 1]


async def test_check_says_where_the_console_wins_and_what_no_longer_fits(installation):
    world = installation.world
    world.practice["notice"] = {"say": "Closed for ice.", "until": "2099-01-01"}
    async with world.running():
        desk = await logged_in(world, "maria")
        await desk.edit("/settings/notice", notice_until="2099-01-02T12:00")
        await desk.publish("/settings/rules", minimum_notice="3 hours")
    del world.practice["notice"]
    world.practice["minimum_notice"] = "1 hour"
    _, report = await installation.server().run("check")
    assert re.search("note Console: .*minimum_notice wins over the file", report)
    assert re.search("FAIL Console: .*no longer fit.*notice.say", report)


async def test_check_says_what_streaming_needs_and_whether_a_socket_opens(installation):
    installation.world.practice["streaming"] = True
    server = installation.server()
    assert "No socket opens" in (await server.run("check"))[1]
    async with server:
        _, output = await server.run("check")
    assert ("Addendum" in output, "A signed socket opens" in output) == (True, True)
