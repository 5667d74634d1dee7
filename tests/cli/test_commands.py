import asyncio
import subprocess
from pathlib import Path

import httpx
import pytest

from ivr.sandbox.twilio import Messages
from ivr.sandbox.world import ACCOUNT_SID, AUTH_TOKEN, World
from ivr.storage.audit import Audit
from ivr.storage.jobs import LEASE_SECONDS
from tests.harness import KATHERINE, KATHERINE_PHONE, MOLE_CHECK, NEW_PATIENT, STRANGER
from tests.servers import IVR, Server, served, stand_ins, until
from tests.video import BY_EMAIL, CONTEXT, OPENING, PATIENT, code, session


def test_a_script_piped_into_ivr_call_books(tmp_path):
    script = f"{MOLE_CHECK} next week after 3\nyes\nKatherine Whitfield\n11041958\nThursday\nyes\n"
    done = subprocess.run(
        [IVR, "call"], input=script, capture_output=True, text=True, cwd=tmp_path, check=True
    )
    assert "15:30  Katherine Whitfield, Mole Check with Priya Raman at Mueller Office (booked)" in done.stdout
    assert not done.stderr


async def test_ivr_serve_books_over_real_sockets(tmp_path):
    world = World(tmp_path)
    async with served(world.rsi.app) as rsi:
        urls = {"rsi_api_base_url": rsi, "rsi_oauth_token_url": f"{rsi}/oauth/connect/token"}
        async with Server(
            world, tmp_path, **urls, database_url=None, doctorsa_base_url=None, twilio_api_base_url=rsi
        ) as server:
            call = await server.call(KATHERINE_PHONE)
            await call.answer(intent=f"{MOLE_CHECK} next week after 3", **KATHERINE)
            await call.answer(slot="Thursday", confirm_booking="yes", confirm_text="no", anything_else="no")
    _last_year, visit = world.rsi.appointments_of(world.rsi.patient("Katherine", "Whitfield"))
    assert f"{visit.start:%A %H:%M}" == "Thursday 15:30"


async def test_the_procfile_takes_a_call_and_serves_nothing_of_the_demo(tmp_path):
    world = World(tmp_path)
    program, *arguments = (Path(__file__).parents[2] / "Procfile").read_text().removeprefix("web:").split()
    async with stand_ins(world) as upstreams:
        server = Server(world, tmp_path, **upstreams)
        server.command = (Path(IVR).with_name(program), *arguments)
        async with server:
            assert (await server.call(KATHERINE_PHONE)).asking == "intent"
            assert "ivr staff add" in (await server.http.get(f"{server.url}/console")).text
            for path in ("/", "/demo.js", "/demo/scene", "/demo/console", "/doctorsa", "/docs"):
                assert (await server.http.get(server.url + path)).status_code == 404


def test_ivr_serve_says_what_is_missing(tmp_path):
    done = subprocess.run([IVR, "serve"], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    assert "IVR_PUBLIC_URL: must be set" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("channel", "label"),
    [("WhatsApp", "WhatsApp"), ("email\ndana at example dot com\nyes", "SMS")],
)
@pytest.mark.parametrize("payment", ["/pay", "/hangup\n/pay"])
def test_ivr_call_reaches_the_assignment_message(tmp_path, channel, label, payment):
    lines = [
        *OPENING.values(),
        "yes",
        *CONTEXT.values(),
        "20 minutes",
        channel,
        *PATIENT.values(),
        "/code",
        payment,
    ]
    script = "\n".join(lines)
    done = subprocess.run(
        [IVR, "call"], input=script, capture_output=True, text=True, cwd=tmp_path, check=True
    )
    link, assignment = (
        row for row in done.stdout.splitlines() if row.startswith(label) and "https://" in row
    )
    assert ("open-checkout" in link, "/requests/" in assignment) == (True, True)


async def test_the_assignment_arrives_once_after_the_server_is_killed(tmp_path):
    world = World(tmp_path)
    async with httpx.AsyncClient(trust_env=False) as http:
        messages = Messages(http, ACCOUNT_SID, AUTH_TOKEN, "")
        async with served(world.doctorsa.app) as doctorsa, served(messages.app) as twilio:
            no_rsi = {name: None for name in world.settings if name.startswith("rsi_")}
            async with Server(
                world, tmp_path, **no_rsi, doctorsa_base_url=doctorsa, twilio_api_base_url=twilio
            ) as server:
                call = await server.call(STRANGER)
                await call.answer(**OPENING, confirm_caller_id="yes", **CONTEXT, slot="1", channel="2")
                await call.answer(email=BY_EMAIL["email"], confirm_email="yes", **PATIENT)
                await call.answer(code=code(world))
                await server.kill()
                assert len(messages.delivered) == 1
                world.doctorsa.pay(session(world))
                world.doctorsa.assign(session(world))
                await server.start()
                await until(lambda: len(messages.delivered) > 1)
                await server.kill()
                await server.start()
                await asyncio.sleep(LEASE_SECONDS + 1)
    assert ["Conti" in message.body for message in messages.delivered] == [False, True]


async def test_ivr_erase_asks_first_and_is_audited(line, tmp_path):
    await line.call(STRANGER)
    server = Server(line, tmp_path)
    assert "Aborted" in (await server.run("erase", "(512) 555-0177", typing="n\n"))[1]
    assert (await server.run("erase", "555", "--yes"))[0] == 2
    assert await server.run("erase", "(512) 555-0177", "--yes") == (
        0,
        "Calls erased: 1, with their tasks and texts. Any opt-out is still honoured.\n",
    )
    assert [row.action for row in await Audit(line.runtime.database).latest(5)] == ["erased a number"]


def test_ivr_call_waits_for_an_email_address_by_text(tmp_path):
    lines = [*list(NEW_PATIENT.values())[:5], "gobbledygook", "yes", "/text dana@example.com"]
    done = subprocess.run([IVR, "call"], input="\n".join(lines), capture_output=True, text=True, cwd=tmp_path)
    assert "D, A, N, A, at example dot com" in done.stdout
