"""Calls a variant's function or class on the harness's arrays, and collects what it returns."""

import asyncio
import concurrent.futures
import ctypes
import functools
import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

from fftarena._arrays import Place, library_for
from fftarena._errors import Unsupported, WrongResult
from fftarena._interface import Interface
from fftarena._variant import Variant

Json = dict[str, Any]


def read_fact(value: Any) -> Any:
    if isinstance(value, dict):
        return ctypes.string_at(value["address"], value["size"])
    return tuple(value) if isinstance(value, list) else value


def parameters_of(code: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(code).parameters
    except ValueError:
        # An extension's function may have no signature.
        return {}


def awaited(result: Any) -> Any:
    """The value of a future or a coroutine. Anything else is returned as it is."""
    if isinstance(result, concurrent.futures.Future):
        return result.result()
    return asyncio.run(result) if inspect.iscoroutine(result) else result


class Plan:
    """The clock covers `set_up`, `execute` and `finish`. It does not cover `deliver`."""

    def __init__(self, variant: Variant, interface: Interface, facts: Json, arrays: Json) -> None:
        self._interface = interface
        self._problem = interface.problem(**{key: read_fact(fact) for key, fact in facts.items()})
        self._library = library_for(variant.arrays, variant.device)
        self._library.prepare(self._problem.threads, self._problem.stream)
        self._places: dict[str, Place] = {}
        self._views: dict[str, Any] = {}
        #: By output: the array that was returned for it, and some of its values at that moment.
        self._results: dict[str, tuple[Any, Any]] = {}
        self._add_views(arrays)

        self._is_class = inspect.isclass(variant.code)
        self._code = variant.code(self._problem) if self._is_class else variant.code
        self._parameters = parameters_of(self._code)
        self._finish = getattr(self._code, "finish", None) if self._is_class else None
        self._has_default_finish = self._finish is None and interface.finishing is not None
        if self._finish is None and interface.finishing is not None:
            self._finish = interface.finishing.default(self._problem, self._library.from_numpy)
        self._call: Callable[[], Any] | None = None

        taker = getattr(self._code, interface.set_up) if self._takes_setup_apart() else self._code
        for name in self._setup_arguments()[1]:
            if name not in parameters_of(taker):
                raise Unsupported(f"it has no parameter named {name}")

    def _takes_setup_apart(self) -> bool:
        return self._is_class and bool(self._interface.set_up)

    def _add_views(self, arrays: Json) -> None:
        groups: dict[str, tuple[Any, ...]] = {}
        for name, facts in arrays.items():
            self._places[name] = place = Place.from_json(facts)
            view = place.on_host().copy() if facts["is_copied"] else self._library.view(place)
            group, dot, _ = name.partition(".")
            if dot:
                groups[group] = (*groups.get(group, ()), view)
            else:
                self._views[name] = view
        self._views.update(groups)

    def _setup_arguments(self) -> tuple[list[Any], Json]:
        names = self._interface.setup
        return (
            [self._views.get(name) for name in names[:1]],
            {name: self._views[name] for name in names[1:] if name in self._views},
        )

    def _bound_call(self) -> Callable[[], Any]:
        arguments, keywords = ([], {}) if self._is_class else self._setup_arguments()
        arguments.append(self._views["input"])
        if not self._is_class:
            arguments.append(self._problem)
        if "out" in self._parameters:
            outputs = tuple(self._views[name] for name in self._interface.outputs)
            keywords["out"] = outputs if len(outputs) > 1 else outputs[0]
        return functools.partial(self._code, *arguments, **keywords)

    def _hold(self, names: tuple[str, ...], results: Any) -> None:
        """Waits for the results, and keeps them for `deliver`."""
        if not isinstance(results, self._library.array_type):
            results = awaited(results)
        if results is None and "out" in self._parameters:
            return
        if len(names) == 1:
            results = (results,)
        elif not isinstance(results, tuple | list) or len(results) != len(names):
            raise WrongResult(f"it must return a tuple of {', '.join(names)}")
        for name, result in zip(names, results, strict=True):
            if result is not self._views[name]:
                self._results[name] = self._library.settle(result, self._places[name])

    def _check_form(self, name: str, result: Any) -> None:
        place = self._places[name]
        dtype = str(result.dtype).removeprefix("torch.")
        if (tuple(result.shape), dtype) != (place.shape, place.dtype):
            raise WrongResult(
                f"it returned {dtype} of shape {tuple(result.shape)}, and the {name} must be "
                f"{place.dtype} of shape {place.shape}"
            )

    def _latest(self, name: str) -> Any:
        """An array's values as the variant's kind of array, even if they are not delivered yet."""
        if name not in self._results:
            return self._views[name]
        values = self._results[name][0]
        self._check_form(name, values)
        is_own = isinstance(values, self._library.array_type)
        return values if is_own else self._library.from_numpy(values)

    def bind(self, arrays: Json) -> None:
        self._add_views(arrays)
        self._call = None

    def set_up(self) -> None:
        if self._takes_setup_apart():
            self._library.wait_for_inputs()
            arguments, keywords = self._setup_arguments()
            awaited(getattr(self._code, self._interface.set_up)(*arguments, **keywords))

    def execute(self) -> None:
        if self._call is None:
            self._call = self._bound_call()
        self._library.wait_for_inputs()
        self._hold(self._interface.outputs, self._call())

    def finish(self) -> None:
        finishing = self._interface.finishing
        assert finishing is not None
        assert self._finish is not None
        self._library.wait_for_inputs()
        inputs = (self._latest(name) for name in finishing.inputs)
        self._hold(finishing.outputs, self._finish(*inputs))

    def deliver(self) -> None:
        results, self._results = self._results, {}
        for name, (result, sample) in results.items():
            self._check_form(name, result)
            self._library.deliver(result, sample, self._places[name], self._views[name])

    def metrics(self) -> dict[str, float]:
        own = getattr(self._code, "metrics", {}) if self._is_class else {}
        numbers = {str(name): float(value) for name, value in own.items()}
        if self._has_default_finish:
            numbers["default_finish"] = 1
        return {name: value for name, value in numbers.items() if math.isfinite(value)}
