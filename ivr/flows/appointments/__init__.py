"""What a patient can do about the visits that they have."""
