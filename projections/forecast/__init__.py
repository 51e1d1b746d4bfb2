"""Odds for engine tournaments and for round robins between people."""
