"""Texts by SMS and WhatsApp, through Twilio. Flows import only `operations`."""
