"""Twilio's side: a signed form becomes an event, and a reply becomes TwiML."""
