"""Where the program and its libraries are, and what the program needs to know of this Python."""

import os
import sys
from pathlib import Path

# Not resolved: in a build tree, this file is a link into the source.
PACKAGE = Path(__file__).absolute().parent
#: A wheel's package is the whole installation. Any other has it in lib/python.
ROOT = PACKAGE if (PACKAGE / "bin").is_dir() else PACKAGE.parents[2]
PROGRAM = ROOT / "bin/fftarena"


def package_folders() -> str:
    """The value of FFTARENA_PACKAGES: where peers and CUDA's libraries are looked for."""
    # The first entry is the script's folder or the current one, and no place for libraries.
    folders = [os.environ.get("FFTARENA_PACKAGES", ""), str(PACKAGE.parent), *sys.path[1:]]
    # That is where conda puts CUDA's libraries.
    folders.append(str(Path(sys.prefix, "lib")))
    return ":".join(dict.fromkeys(filter(None, folders)))


def program_environment() -> dict[str, str]:
    return {
        **os.environ,
        "FFTARENA_PYTHON": os.environ.get("FFTARENA_PYTHON") or sys.executable,
        "FFTARENA_PACKAGES": package_folders(),
    }
