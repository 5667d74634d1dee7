"""Tables, migrations and encryption. All that could identify a patient is sealed before it gets here."""
