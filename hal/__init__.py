"""What the box touches. It knows no game. Private: see docs/architecture.md for what is public."""

__all__: list[str] = []
