"""A case in plain words."""

import math
import re

from fftarena_reports.formats import TIMES, size

NOTATION = (
    "A case begins with three letters: o or i for out of place or in place, c or r for complex or"
    " real, and f or b for forward or backward. So ocf is an out-of-place, complex, forward"
    " transform. Its lengths follow, joined by x, and then * and the size of a batch, or v if the"
    " batch is interleaved. Numbers after a colon are strides, and d lets the input be destroyed."
    " A kind makes it a cosine or sine transform, and a norm scales it as in NumPy."
)
LIMITS = (
    "An fft's limit grows with the length, doubles if that has a prime factor above 13, and is"
    " about 500 million times as wide in f32 as in f64. In f16 it is 8,192 times that of f32, and"
    " in bf16 65,536 times."
)

_AXIS = r"[0-9]{1,18}(?::-?[0-9]{1,18}){0,2}"
_SHAPE = rf"{_AXIS}(?:x{_AXIS}){{0,7}}"
_CASE = re.compile(rf"([oi])([cr])([fb])(d?)({_SHAPE})(?:([*v])({_SHAPE}))?((?:,.*)?)")
_KINDS = {
    "cf": "complex forward",
    "cb": "complex backward",
    "rf": "real to complex",
    "rb": "complex to real",
}
_TYPES = {"1": "I", "2": "II", "3": "III", "4": "IV"}


def _lengths(shape: str) -> list[int]:
    return [int(axis.partition(":")[0]) for axis in shape.split("x")]


def _option(text: str) -> str:
    name, _, value = text.partition("=")
    if name == "memory" and re.fullmatch("[0-9]{1,18}", value):
        return f"through {size(int(value))} of device memory"
    return f"{name} {value}".strip()


def case_gloss(case: str) -> str:
    """Such as 'complex forward, 256 points, batch of 64'. Empty for a notation that is unknown."""
    if not (match := _CASE.fullmatch(case)):
        return ""
    place, kind, direction, destroys, shape, joint, batch, options = match.groups("")
    keys = options.split(",")[1:]
    name = _KINDS[kind + direction]
    if keys and (trigonometric := re.fullmatch("kind=(d[cs]t)([1-4])", keys[0])):
        name = f"{trigonometric[1].upper()}-{_TYPES[trigonometric[2]]}"
        del keys[0]
    words = [name, f"{TIMES.join(map(str, _lengths(shape)))} points"]
    if batch:
        words.append(f"{'interleaved ' * (joint == 'v')}batch of {math.prod(_lengths(batch)):,}")
    words += ["in place"] * (place == "i") + ["strided"] * (":" in shape + batch)
    words += ["may destroy its input"] * bool(destroys)
    return ", ".join(words + [_option(option) for option in keys])
