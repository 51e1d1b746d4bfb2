"""A small cup that needs nothing but this package."""
