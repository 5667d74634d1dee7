"""What a record in format 1 took for granted. Nothing here may change."""

WRITES = (
    "rsi.book",
    "rsi.cancel",
    "rsi.confirm",
    "rsi.create_patient",
    "rsi.update_patient",
    "doctorsa.cancel",
)

# Its fingerprints counted every field. These are the ones that had a default.
FIELDS_WITH_DEFAULTS = frozenset(
    """
    action address after aliases before browsing cancelled_by_caller checkout_url city closes country cut_off
    details email exact first first_words gone language last line1 line2 links_sent location_id location_ids
    location_name name names_days new_phone opens passed passed_days patient phone procedures provider_id
    provider_name ran_out reason refused spread state status time topic trace_id valid_seconds variant
    visit_type_id weekdays whatsapp_link zip
    """.split()  # noqa: SIM905
)
