"""Lichess broadcasts, as logs and tournament files."""
