"""A case in plain words."""

from fftarena_reports.records import case_keys

NOTATION = (
    "Blobs are Ethereum's: each gets its 128 cells and their KZG proofs. Proofs are all those of"
    " each polynomial, one for each cell of values. The G1 stage is their costliest step alone, a"
    " pair of FFTs over each row of curve points. The root, which generates the roots of unity, is"
    " Ethereum's 7 unless it is given."
)
LIMITS = "fk20 is exact, so any difference is wrong."

_PHRASES = {
    "blobs": "{count} blob{s}",
    "recover": "recover {count} blob{s}",
    "verify": "verify {columns} cells of each of {count} blob{s}",
    "stage": "G1 stage, {rows} row{s} of {length} points",
    "proofs": "proofs, {rows} polynomial{s} of {coefficients} coefficients, cells of {cell}",
}


def short_case(case: str) -> str:
    """Such as 'G1 stage, 16 rows of 512 points'. Different cases stay different."""
    parts = case_keys(case)
    phrase = _PHRASES.get(parts.pop("op", ""), "")
    plural = "s" * (parts.get("count", parts.get("rows")) != "1")
    try:
        words = [phrase.format_map(parts | {"s": plural})]
    except KeyError:
        return case
    rest = (
        (k, v) for k, v in parts.items() if f"{{{k}}}" not in phrase and (k, v) != ("root", "7")
    )
    return ", ".join(words + [f"{k} {v}" for k, v in rest]) if phrase else case
