"""What the commands do apart from running a table."""
