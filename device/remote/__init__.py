"""The table's side of each page: phones, the table's panel, the shared screen, the card desk and the host's PIN.

All of it runs on the table's thread. The web reaches it only through `device.gateway`.
"""
