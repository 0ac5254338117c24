"""A worker's Python side. The program's library runs the trials, and calls back to here.

harness/worker/python.cpp is the other side.
"""

import ctypes
import importlib
import importlib.metadata
import itertools
import json
import os
import platform
import signal
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from fftarena import _harness, _variant
from fftarena._errors import Unsupported, WrongResult
from fftarena._installation import PACKAGE, ROOT

if TYPE_CHECKING:
    from fftarena._plan import Plan

Json = dict[str, Any]

#: A record's line has a limit, and a message may hold a whole array.
MAX_REASON = 8000


def error_reply(error: BaseException) -> Json:
    if isinstance(error, Unsupported | WrongResult):
        kind = "unsupported" if isinstance(error, Unsupported) else "wrong"
        text = str(error)
    else:
        kind = "failed"
        trace = traceback.TracebackException.from_exception(error)
        ours = (str(PACKAGE / "_"), "<frozen importlib")
        trace.stack[:] = [frame for frame in trace.stack if not frame.filename.startswith(ours)]
        summary = f"{type(error).__name__}: {str(error).strip()}".partition("\n")[0]
        text = "".join([summary[:500], "\n", *trace.format()]).rstrip()
    return {"kind": kind, "error": text[:MAX_REASON].encode(errors="replace").decode()}


def run_file(file: Path) -> None:
    """As `python FILE` would, but under another name than __main__."""
    sys.path.insert(0, str(file.parent))
    sys.argv[:] = [str(file)]
    sys.modules["fftarena_plugin"] = module = types.ModuleType("fftarena_plugin")
    module.__file__ = str(file)
    exec(compile(file.read_bytes(), file, "exec"), vars(module))


class Worker:
    def __init__(self) -> None:
        self._variants: list[_variant.Variant] = []
        self._plans: dict[int, Plan] = {}
        self._steps: dict[int, tuple[Callable[[], None], ...]] = {}
        self._numbers = itertools.count()
        self._error: Json = {}
        self._reply = ctypes.create_string_buffer(0)

    def ask(self, text: bytes) -> int:
        """Returns the address of the reply, which lasts until the next request."""
        try:
            request = json.loads(text)
            reply = json.dumps(getattr(self, request.pop("request"))(**request), allow_nan=False)
        except BaseException as error:
            reply = json.dumps(error_reply(error))
        self._reply = ctypes.create_string_buffer(reply.encode())
        return ctypes.addressof(self._reply)

    def step(self, plan: int, step: int) -> int:
        try:
            self._steps[plan][step]()
        except BaseException as error:
            self._error = error_reply(error)
            return 1
        return 0

    def error(self) -> Json:
        return self._error

    def load(self, file: str) -> Json:
        path = Path(file)
        run_file(path)
        self._variants = list(_variant.defined)
        if not self._variants:
            raise Unsupported('it defines no variant; put @fftarena.variant("SUITE") above one')
        folder = path.parent
        modules = sys.modules.copy().items()
        files = {name: getattr(m, "__dict__", {}).get("__file__") for name, m in modules}
        # A module is the user's if it was found in this folder, and not in a virtual environment
        # that lies below it.
        sources = [
            own
            for name, own in files.items()
            if isinstance(own, str) and own.startswith(str(folder / name.partition(".")[0]))
        ]
        variants = [
            {
                "number": number,
                "suite": variant.suite,
                "name": variant.name,
                "description": variant.description,
                "role": get_args(_variant.Role).index(variant.role),
                "device": "" if variant.device == "host" else variant.device,
                "options": variant.options,
            }
            for number, variant in enumerate(self._variants)
        ]
        return {"variants": variants, "sources": sorted({file, *sources})}

    def libraries(self, variant: int) -> Json:
        chosen = self._variants[variant]
        versions = {"Python": platform.python_version()}
        for name in (chosen.arrays, *chosen.packages):
            # CuPy's distributions are named after the version of CUDA.
            builds = ["cupy-cuda13x", "cupy-cuda12x"] if name == "cupy" else []
            found = (
                next(iter(importlib.metadata.distributions(name=n)), None) for n in [name, *builds]
            )
            if (package := next(filter(None, found), None)) is None:
                raise Unsupported(f"{name} is not installed for {sys.executable}")
            versions[name] = package.version
        if chosen.vector_instructions and (found_here := chosen.vector_instructions()):
            versions["vector instructions"] = found_here
        return {"libraries": versions}

    def plan(self, variant: int, problem: Json, arrays: Json) -> Json:
        from fftarena._plan import Plan

        chosen = self._variants[variant]
        interface = importlib.import_module(f"fftarena.suites.{chosen.suite}").INTERFACE
        plan = Plan(chosen, interface, problem, arrays)
        number = next(self._numbers)
        self._plans[number] = plan
        self._steps[number] = (plan.set_up, plan.execute, plan.finish, plan.deliver)
        return {"plan": number}

    def bind(self, plan: int, arrays: Json) -> Json:
        self._plans[plan].bind(arrays)
        return {}

    def metrics(self, plan: int) -> Json:
        return {"metrics": self._plans[plan].metrics()}

    def drop(self, plan: int) -> Json:
        del self._plans[plan], self._steps[plan]
        return {}


def serve() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _harness.is_in_worker = True
    # JAX would take most of the device's memory from the other variants.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    worker = Worker()
    ask = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(worker.ask)
    step = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_int)(worker.step)
    program = ctypes.CDLL(str(ROOT / "lib/libfftarena_program.so"))
    return int(program.fftarena_serve_python(ask, step))
