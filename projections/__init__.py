"""Pure folds from events to what a user sees."""
