"""What a suite tells the worker about its variants in Python. Each of fftarena.suites has one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class BaseProblem:
    """The fields that every suite's problem has."""

    #: The number of host threads to use.
    threads: int
    #: False under `verify`, where a quick plan is worth more than a fast one.
    timed: bool
    #: On CUDA, the cudaStream_t to work on. It is current in PyTorch and CuPy.
    stream: int


@dataclass(frozen=True)
class Finishing:
    """A step after the execution, which a class may have as its method `finish`."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    #: For any other variant. It takes the problem, and a function that turns a NumPy array into one
    #: of the variant's kind, and returns a function like that method.
    default: Callable[[Any, Callable[[Any], Any]], Callable[..., tuple[Any, ...]]]


@dataclass(frozen=True)
class Interface:
    """The arrays' names are those in the suite's python_variant.cpp. An execution reads "input"."""

    problem: type[BaseProblem]
    outputs: tuple[str, ...] = ("output",)
    #: The method of a class that gets the `setup` arrays. A function gets them with each call.
    set_up: str = ""
    #: The first is passed by position, and any others by name if the problem has them.
    setup: tuple[str, ...] = ()
    finishing: Finishing | None = None
