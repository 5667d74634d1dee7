"""A caller's fuzzy time, such as "next week after 3, but not Friday", as windows to search.

The tagger has already found the words that name a time, and said whether each is wanted. Then:

1. `scanning` rewrites those words into plainer ones and finds the named patterns of `when.toml`.
2. `days` and `hours` give each match its value, and `phrases` joins neighbours ("after" + "3").
3. `clauses` sorts what is wanted from what is refused, and turns limits into stretches.
4. `combining` pairs days with hours, and lays the result over what was wished before.
"""

from speech.values.when.combining import make_wish
from speech.values.when.said import TimeSaid
from speech.values.when.wish import Wish, age_on

__all__ = ["TimeSaid", "Wish", "age_on", "make_wish"]
