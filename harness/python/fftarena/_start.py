"""Starts a Python worker, or with arguments a tool. It imports the package that it lies in."""

import importlib.util
import sys


def import_own_package() -> None:
    # Python has put this script's folder first, where its files would shadow other modules.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    file = __file__.removesuffix("_start.py") + "__init__.py"
    spec = importlib.util.spec_from_file_location("fftarena", file)
    assert spec is not None
    assert spec.loader is not None
    sys.modules["fftarena"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    import_own_package()
    if len(sys.argv) > 1:
        from fftarena._tools import run_tool

        sys.exit(run_tool(sys.argv[1], sys.argv[2:]))
    from fftarena._worker import serve

    sys.exit(serve())
