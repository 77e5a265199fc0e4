"""The one way a reader gives up."""


class InputError(Exception):
    """Input that cannot be judged at all. The message says where, why and what to do."""
