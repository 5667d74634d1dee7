"""Rules for what must never be missed or assumed. A model may add to an alarm or veto a yes, never the reverse."""
