"""Speech and sounds, and when they are heard."""
