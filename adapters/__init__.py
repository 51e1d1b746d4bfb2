"""The outside world: engines, processes and files."""
