"""The dashboard: its data, the page, the live server and pictures."""
