"""One auto-escaped Jinja template for each kind of reply. No wording and no logic."""
