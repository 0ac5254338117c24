"""What `fftarena report` runs: `python reports --out DIR RUN...`."""

import sys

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
