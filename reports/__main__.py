"""What `fftarena report` runs: `python reports --out DIR RUN...`."""

import gc
import sys
from pathlib import Path

# matplotlib makes so many objects that the usual collections take a fifth of the time.
gc.set_threshold(100_000)

# An installation brings Jinja2 along. It comes last, so that the Python's own copy wins.
if (fallback := Path(__file__).parent / "fallback").is_dir():
    sys.path.append(str(fallback))

try:
    from fftarena_reports.cli import main
except ModuleNotFoundError as missing:
    print(
        f"fftarena: the report needs the Python package '{missing.name}', which {sys.executable}"
        " lacks. Install it, or set FFTARENA_PYTHON to a Python that has matplotlib and Jinja2",
        file=sys.stderr,
    )
    sys.exit(2)

sys.exit(main())
