"""A panel is a screen with five buttons: what it shows, and what a press does."""
