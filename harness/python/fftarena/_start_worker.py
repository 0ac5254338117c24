"""The script that a Python worker runs. It imports the package that it lies in, and no other."""

import importlib.util
import sys


def import_own_package() -> None:
    # Python has put this script's folder first, where its files would shadow other modules.
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    file = __file__.removesuffix("_start_worker.py") + "__init__.py"
    spec = importlib.util.spec_from_file_location("fftarena", file)
    assert spec is not None
    assert spec.loader is not None
    sys.modules["fftarena"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


if __name__ == "__main__":
    import_own_package()
    from fftarena._worker import serve

    sys.exit(serve())
