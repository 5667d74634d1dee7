"""Doctorsa, a separate company that offers urgent video visits. Flows import only `operations`."""
