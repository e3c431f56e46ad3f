"""What the box keeps in its data folder."""
