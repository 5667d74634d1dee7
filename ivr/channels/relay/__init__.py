"""Streaming voice, by Twilio's ConversationRelay. Start with `floor.py`."""
