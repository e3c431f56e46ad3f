"""The computer that the box runs on: its files, its configuration, its hardware and its service manager."""
