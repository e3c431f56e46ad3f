"""Messages into words."""
