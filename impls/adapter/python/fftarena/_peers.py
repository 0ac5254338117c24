"""What the Python peers of several suites share."""

from importlib import import_module


def ducc_vectors() -> str:
    """The width of ducc0's vectors, which it chooses as it is built or as it loads."""
    lengths = getattr(import_module("ducc0").misc, "native_vector_lengths", None)
    return f"{32 * lengths()[0]}-bit vectors" if lengths else ""
