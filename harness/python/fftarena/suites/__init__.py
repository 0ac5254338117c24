"""The `problem` that a variant of each suite gets."""
