"""Code that turns words into values: dates, times, numbers, names and addresses."""
