"""Measurements and long runs. Each is a program: `python -m tests.benchmarks.NAME --help`."""
