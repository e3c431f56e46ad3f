"""The table's panel as a page."""
