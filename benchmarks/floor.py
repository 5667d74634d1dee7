"""The least that a webhook can cost: a FastAPI route that checks the signature and returns fixed TwiML."""

import os
from urllib.parse import parse_qsl

import uvicorn
from fastapi import FastAPI, Request, Response
from twilio.request_validator import RequestValidator

TWIML = """<Response><Gather input="speech" action="/voice/answer?ask=intent">
<Say voice="Polly.Joanna-Neural" language="en-US">Hello</Say></Gather></Response>"""

app = FastAPI(telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False})
validator = RequestValidator(os.environ["TWILIO_AUTH_TOKEN"])


@app.post("/voice{rest:path}")
async def voice(request: Request) -> Response:
    form = dict(parse_qsl((await request.body()).decode(), keep_blank_values=True))
    signed = validator.validate(str(request.url), form, request.headers["X-Twilio-Signature"])
    return Response(TWIML, 200 if signed else 403, media_type="application/xml")


@app.get("/readyz")
async def ready() -> None:
    pass


if __name__ == "__main__":
    uvicorn.run(app, port=int(os.environ["PORT"]), log_config=None, access_log=False)
