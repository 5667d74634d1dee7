"""Words to values. Knows nothing of calls, Twilio or storage."""
