"""Opening books, built from one player's games."""
