"""`run`, `verify` and `check`, which start the program and read what it stores."""

import dataclasses
import datetime
import hashlib
import numbers
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from fftarena import _variant
from fftarena._installation import PROGRAM, program_environment
from fftarena._results import Results, describe, load

Function = Callable[..., Any]
#: A string in the suite's notation, a length, or a shape.
Case = str | int | tuple[int, ...]
Cases = Case | Iterable[Case] | None
Variants = str | Function | Iterable[str | Function] | None

is_in_worker = False

MAX_REASONS = 10

#: The functions travel to the worker as a plug-in, so that a record's `repeat` command works.
PLUGIN = """\
import pickle
import sys

from fftarena import _variant

sys.path[:0] = {path!a}
_variant.defined[:] = pickle.loads({pickled!a})
"""


def as_variant(code: Function, suite: _variant.SuiteName) -> _variant.Variant:
    """With the options of its decorator, if it has one."""
    for known in reversed(_variant.defined):
        if known.code is code and known.suite == suite:
            return known
    _variant.variant(suite)(code)
    return _variant.defined.pop()


def write_plugin(variants: list[_variant.Variant], folder: Path) -> Path:
    import cloudpickle

    path = [str(Path(entry).absolute()) for entry in sys.path]
    text = PLUGIN.format(path=path, pickled=cloudpickle.dumps(variants))
    # Named by its contents, so that it replaces no plug-in of an earlier run.
    file = folder / f"variants_{hashlib.sha256(text.encode()).hexdigest()[:12]}.py"
    folder.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def case_texts(cases: Cases) -> list[str]:
    def is_shape(value: object) -> bool:
        return isinstance(value, tuple) and all(isinstance(n, numbers.Integral) for n in value)

    if cases is None:
        return []
    listed: list[Any] = list(cases) if isinstance(cases, Iterable) else [cases]
    if isinstance(cases, str) or is_shape(cases):
        listed = [cases]
    if not listed:
        raise ValueError("the list of cases is empty; pass None for a preset's cases")
    return ["x".join(map(str, case)) if is_shape(case) else str(case) for case in listed]


def flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, Mapping):
            yield from (f"{flag}={key}={item}" for key, item in value.items())
        elif isinstance(value, list | tuple):
            yield from (f"{flag}={item}" for item in value)
        elif value is True:
            yield flag
        elif value is not None and value is not False:
            yield f"{flag}={value}"


def start(
    command: str,
    suite: _variant.SuiteName,
    cases: Cases,
    variants: Variants,
    out: str | os.PathLike[str] | None,
    options: Mapping[str, Any],
) -> tuple[Results, str]:
    """Returns the results, and what the program wrote to standard error."""
    if is_in_worker:
        raise RuntimeError(
            f"a plug-in calls fftarena.{command} as it is imported; put that call under "
            '`if __name__ == "__main__":`'
        )
    texts = case_texts(cases)
    chosen = [variants] if isinstance(variants, str) or callable(variants) else list(variants or [])
    if variants is not None and not chosen:
        raise ValueError("the list of variants is empty; pass None for all")
    own = [item if isinstance(item, str) else as_variant(item, suite) for item in chosen]
    functions = [item for item in own if not isinstance(item, str)]
    names = [item if isinstance(item, str) else item.name for item in own]
    for function in functions:
        if names.count(function.name) > 1:
            raise ValueError(f"two of the variants are named {function.name!r}")

    stamp = datetime.datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    folder = Path(out or Path("fftarena-results", f"{stamp}-{suite}")).absolute()
    arguments = [*flags({**options, "variant": names, "out": folder}), "--quiet"]
    if functions:
        arguments.append(f"--plugin={write_plugin(functions, folder)}")
    done = subprocess.run(
        [PROGRAM, command, *arguments, "--", suite, *texts],
        env=program_environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode not in (0, 1, 3) or not (folder / "results.jsonl").exists():
        raise ValueError(done.stderr.strip() or f"fftarena ended with code {done.returncode}")
    return dataclasses.replace(load(folder), exit_code=done.returncode), done.stderr


def run(
    suite: _variant.SuiteName,
    cases: Cases = None,
    variants: Variants = None,
    *,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Results:
    """Judges variants, times those that are right, and writes the report into `out`.

    A variant is a name as for --variant, or a function or class. Any other keyword is an option of
    the command, such as precision="f32", time_budget=1 or strict=True. Bad usage is a ValueError.
    """
    results, messages = start("run", suite, cases, variants, out, options)
    sys.stderr.write(messages)
    return results


def verify(
    suite: _variant.SuiteName,
    cases: Cases = None,
    variants: Variants = None,
    *,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Results:
    """As `run`, but it times nothing."""
    results, messages = start("verify", suite, cases, variants, out, options)
    sys.stderr.write(messages)
    return results


def check(
    function: Function, suite: _variant.SuiteName, cases: Cases = None, **options: Any
) -> None:
    """Raises AssertionError unless the function takes some cases, and is right on them all.

    The options are those of `verify`, with `max_failures` at 10 unless it is given. The results are
    kept only if `out` names a folder.
    """
    __tracebackhide__ = True
    with tempfile.TemporaryDirectory() as scratch:
        out = options.pop("out", None) or scratch
        options.setdefault("max_failures", MAX_REASONS)
        results, messages = start("verify", suite, cases, function, out, options)
    if results.exit_code != 0:
        reasons = results.failures or [r for r in results.records if r["status"] != "ok"]
        lines = [describe(record) for record in reasons[:MAX_REASONS]]
        if len(reasons) > MAX_REASONS:
            lines.append(f"and {len(reasons) - MAX_REASONS} more")
        if not results.failures:
            lines.append(messages.strip())
        elif not results.context["finished"]:
            lines.append("The remaining cases were not judged.")
        raise AssertionError("\n".join(lines))
