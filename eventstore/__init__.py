"""Events to and from one SQLite file."""
