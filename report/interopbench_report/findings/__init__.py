"""Looks for patterns across cases."""
