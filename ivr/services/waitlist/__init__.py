"""Patients who wait for an opening. Flows import only `operations`."""
