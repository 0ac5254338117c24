class Unsupported(Exception):
    """A valid problem that a variant or a kernel does not take. The message says why."""


class WrongResult(Exception):
    """What a variant returned cannot be the answer, whatever its values."""
