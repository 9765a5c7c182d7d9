"""Reads, checks and loads the files."""
