"""Plays the games that are due, in slot processes, and records what comes back."""
