"""The box as an appliance. Private: see docs/architecture.md for what is public."""

__all__: list[str] = []
