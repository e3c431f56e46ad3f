"""The table's thread and what it owns."""
