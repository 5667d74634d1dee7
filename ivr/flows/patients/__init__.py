"""Who the patient is, and their record."""
