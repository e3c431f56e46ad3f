"""The host page."""
