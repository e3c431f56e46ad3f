"""The virtual table, and the pages for phones and the host."""
