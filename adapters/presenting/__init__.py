"""Results as lines and as JSON, for the commands and the dashboard alike."""
