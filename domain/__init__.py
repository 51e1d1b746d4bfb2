"""The rules of a tournament and of a game, with no I/O, wall clock or randomness."""
