"""Booking a visit: what it is for, the search, the offers and the read-back."""
