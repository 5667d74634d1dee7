"""A caller's fuzzy time, such as "next week after 3, but not Friday", as windows to search.

The words pass through four steps:

1. `scanning` rewrites them into plainer ones and finds the named patterns of `when.toml`.
2. `days` and `hours` give each match its value, and `phrases` joins neighbours ("after" + "3").
3. `clauses` sorts what is wanted from what is refused or taken back.
4. `combining` pairs days with hours, and lays the result over what was wished before.
"""

from speech.when.combining import read_wish
from speech.when.wish import Wish

__all__ = ["Wish", "read_wish"]
