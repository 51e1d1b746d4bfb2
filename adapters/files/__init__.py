"""The files that users write and read."""
