"""The one kind of error that is the user's to mend."""


class InputError(Exception):
    """Bad input. The message names the thing, the cause and the fix, and is shown as it is."""
