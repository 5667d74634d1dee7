"""What a caller can do, by subject. Flows name operations; only the runtime performs them."""

from ivr.flows.line import READ_BACKS, Line, outcome_of, subject_of, verified_in
from ivr.flows.reception import SCRIPT

__all__ = ["READ_BACKS", "SCRIPT", "Line", "outcome_of", "subject_of", "verified_in"]
