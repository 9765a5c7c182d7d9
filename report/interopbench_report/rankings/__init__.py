"""Orders the cases that compete."""
