import os

EVERY_WAY = bool(os.environ.get("EVERY_WAY"))  # a few slow tests take turns among their variants, unless this is set
