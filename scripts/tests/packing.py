"""What the tests of installations, wheels and the scripts share."""

import os
import re
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1]
PROJECT = SCRIPTS.parent

#: Words from the licence of what has a file whose name begins so.
LICENCE_WORDS = {
    "fftarena": ["Lohmann", "CLI11", "Zverovich"],
    "libfftw3": ["Frigo|GNU GENERAL PUBLIC LICENSE"],
    "libstdc++": ["(?i)GCC RUNTIME LIBRARY EXCEPTION"],
    "libblst": ["Apache License"],
    "libyaml": ["Simonov"],
    "device-cuda.so": ["NVIDIA"],
    "fft-vkfft.so": ["Tolmachev"],
    "jinja2": ["Pallets"],
}


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stand_in(folder, name, text):
    """A shell script, and the environment in which it is found first."""
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}


def check_licences(prefix):
    share = prefix / "share/fftarena"
    assert "GNU GENERAL PUBLIC LICENSE" in (share / "LICENSE").read_text()
    texts = {
        folder.name: "".join(file.read_text(errors="replace") for file in folder.iterdir())
        for folder in (share / "licences").iterdir()
    }
    names = [path.name for path in prefix.rglob("*")]
    for start, patterns in LICENCE_WORDS.items():
        for pattern in patterns * any(name.startswith(start) for name in names):
            assert any(re.search(pattern, text) for text in texts.values()), (start, list(texts))
    for peer in prefix.glob("peers/*.dist-info"):
        assert "TERMS AND CONDITIONS" in texts[peer.name.partition("-")[0]]
    for library in prefix.glob("lib/fftarena/libraries/*"):
        stem = re.match(r"lib([a-zA-Z]+)", library.name)[1].lower()
        assert any(stem in name for name in texts), (library.name, list(texts))
