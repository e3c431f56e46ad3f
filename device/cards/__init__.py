"""Card lists and printed cards."""
