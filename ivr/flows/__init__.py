"""One file for each thing that a caller can do. Flows name operations; only the runtime performs them."""

from ivr.flows.line import Line, outcome_of, subject_of, verified_in
from ivr.flows.reception import SCRIPT

__all__ = ["SCRIPT", "Line", "outcome_of", "subject_of", "verified_in"]
