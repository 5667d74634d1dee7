"""What a patient sees in a browser: a pretend checkout, and the appointment's page."""

from functools import partial
from urllib.parse import parse_qsl

from jinja2 import Template
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ivr.sandbox.doctorsa.protocol import error
from ivr.sandbox.doctorsa.records import Session
from ivr.sandbox.doctorsa.service import Service

_PAGE = Template(
    """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title>
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 28rem; margin: 3rem auto; padding: 0 1rem">
<h1>{{ title }}</h1>
{% if session %}
<p>Video visit for {{ session.first_name }} {{ session.last_name }}: {{ price }} {{ session.currency }}.</p>
<p>Status: {{ session.status }}</p>
{% if session.doctor_name %}<p>Doctor: {{ session.doctor_name }}</p>{% endif %}
{% if session.appointment_time %}
<p>Time: {{ session.appointment_time.strftime("%d %B %Y, %H:%M %Z") }}</p>
{% endif %}
{% if payable %}
<form method="post">
<button name="choice" value="pay">Pay</button>
<button name="choice" value="decline">Decline</button>
</form>
{% endif %}
{% endif %}
<p><small>This is a sandbox. No money moves, and no doctor is called.</small></p>
</body>
</html>""",
    autoescape=True,
)


def routes(service: Service) -> list[Route]:
    return [
        Route("/checkout/{checkout_id}", partial(_checkout, service), methods=["GET", "POST"]),
        Route("/requests/{id}", partial(_details, service)),
    ]


def open_checkout(service: Service, checkout_id: str) -> Response:
    if _paying(service, checkout_id) is None:
        raise error(400, "invalid_checkout_session")
    return RedirectResponse(f"{service.base_url}/checkout/{checkout_id}", 302)


async def _checkout(service: Service, request: Request) -> Response:
    choice = dict(parse_qsl((await request.body()).decode(errors="replace"))).get("choice")
    session = _paying(service, request.path_params["checkout_id"])
    if session and request.method == "POST" and service.is_payable(session):
        if choice == "pay":
            service.pay(session)
        elif choice == "decline":
            service.fail_payment(session)
    return _page(service, "Pretend checkout", session)


async def _details(service: Service, request: Request) -> Response:
    assigned = {session.id: session for session in service.sessions if session.request_details_url}
    return _page(service, "Your video visit", assigned.get(request.path_params["id"]))


def _paying(service: Service, checkout_id: str) -> Session | None:
    return next((session for session in service.sessions if session.checkout_id == checkout_id), None)


def _page(service: Service, title: str, session: Session | None) -> Response:
    if session is None:
        return HTMLResponse(_PAGE.render(title="No such page"), 404)
    payable = service.is_payable(session)
    return HTMLResponse(_PAGE.render(title=title, session=session, price=service.price, payable=payable))
