"""The command `fftarena`: becomes the program in this package, and tells it of this Python."""

import os
import signal
import sys
from typing import NoReturn

from fftarena._installation import PROGRAM, program_environment


def main() -> NoReturn:
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(PROGRAM, [str(PROGRAM), *sys.argv[1:]], program_environment())
    except OSError as error:
        print(f"fftarena: cannot start {PROGRAM}: {error.strerror}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
