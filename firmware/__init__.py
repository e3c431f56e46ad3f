"""What the box thinks: the rules, as pure functions. Private: see docs/architecture.md for what is public."""

__all__: list[str] = []
