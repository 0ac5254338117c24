"""<fftarena/kernels/fk20.h>, called as a user would, against arithmetic on Python's integers."""

import functools
import itertools
import random
from ctypes import c_int, c_int64, c_void_p
from dataclasses import dataclass

import numpy as np
import pytest
from kzg_files import BLOB_BYTES, G1, INFINITY, P, R, blob_of, compressed, doubled

from kernel_contract import Contract, Job, in_places, over, refused, run
from kernel_library import INVALID_ARGUMENT, UNSUPPORTED, sized_struct

STAGE, PROOFS, BLOBS = 1, 2, 3
Problem = sized_struct(
    backend=c_int,
    operation=c_int,
    **dict.fromkeys(("max_rows", "length", "coefficients", "cell"), c_int64),
    root=c_int,
    reserved=c_int,
    g1_monomial=c_void_p,
    g1_count=c_int64,
)
Tuning = sized_struct(max_table_bytes=c_int64, max_workspace_bytes=c_int64)

PLACES = ("host", "gpu")
MONTGOMERY = 2**384
#: 2^i G, which is the setup for the secret 2.
POWERS = list(itertools.accumulate(range(4095), lambda point, _: doubled(point), initial=G1))
SETUP = np.frombuffer(b"".join(map(compressed, POWERS)), np.uint8)


def times_generator(scalar):
    """(x, y), or None for infinity. No partial sum equals the power that is added to it."""
    total = None
    for bit in range((scalar % R).bit_length()):
        if scalar % R >> bit & 1:
            (x, _), (y, _) = POWERS[bit]
            if total:
                slope = (y - total[1]) * pow(x - total[0], -1, P)
                new_x = (slope * slope - x - total[0]) % P
                x, y = new_x, (slope * (x - new_x) - y) % P
            total = x, y
    return total


def jacobian(point, z):
    coordinates = (point[0] * z**2, point[1] * z**3, z)
    return b"".join((value * MONTGOMERY % P).to_bytes(48, "little") for value in coordinates)


def affine_points(data):
    stored = (int.from_bytes(data[i : i + 48], "little") for i in range(0, len(data), 48))
    values = [value * pow(MONTGOMERY, -1, P) for value in stored]
    return [
        (x * pow(z, -2, P) % P, y * pow(z, -3, P) % P) if z else None
        for x, y, z in zip(values[::3], values[1::3], values[2::3], strict=True)
    ]


def by_position(rows):
    return [value for position in zip(*rows, strict=True) for value in position]


class Case:
    """A subclass has `fields` for the problem, and `data(seed, rows)`, which gives the input, the
    output's size, and its value as `read` gives it."""

    places = PLACES
    rows = 3
    #: Small tables, and groups of one row.
    tuning = Tuning(max_table_bytes=4 << 20, max_workspace_bytes=1)
    read = staticmethod(affine_points)
    is_pinned = False

    def problem(self, place, **changes):
        fields = {"backend": place.backend, "max_rows": self.rows, **self.fields}
        if fields["operation"] != STAGE:
            fields |= {"g1_monomial": SETUP.ctypes.data, "g1_count": len(POWERS)}
        return Problem(**{**fields, **changes})

    def estimate(self, place, options):
        return place.library.size("fk20_estimate", self.problem(place), options, self.tuning)

    def plan(self, place, options=None, **changes):
        return place.library.plan("fk20", self.problem(place, **changes), options, self.tuning)

    def job(self, place, plan, seed):
        """Its number of rows depends on the seed."""
        rows = self.rows - seed % self.rows
        data, size, expected = self.data(seed, rows)
        allocate = place.allocate_pinned if self.is_pinned else None
        source = place.put(np.frombuffer(data, np.uint8), allocate)
        output = place.put(np.zeros(size + 64, np.uint8), allocate)

        def check():
            found = output.get().tobytes()
            # A verbose pytest would take hours to show how the bytes of two blobs differ.
            is_right = self.read(found[:size]) == expected
            assert is_right
            assert (found[size:], source.get().tobytes()) == (bytes(64), data)

        return Job(lambda s: place.library("fk20_execute", plan, rows, source, output, s), check)


@dataclass(frozen=True)
class Stage(Case):
    length: int
    root: int
    phases = ("stage",)
    tuning = None

    @property
    def fields(self):
        return {"operation": STAGE, "length": self.length, "root": self.root}

    @functools.cache  # noqa: B019
    def data(self, seed, rows):
        n, draw = self.length, random.Random(seed)
        w = pow(self.root, (R - 1) // n, R)

        def transform(values, sign):
            return [
                sum(v * pow(w, sign * j * k, R) for j, v in enumerate(values)) for k in range(n)
            ]

        logs = [[draw.randrange(1, 1000) for _ in range(n)] for _ in range(rows)]
        answers = by_position(transform(transform(row, -1)[: n // 2], 1) for row in logs)
        points = map(times_generator, by_position(logs))
        data = b"".join(jacobian(point, draw.randrange(1, P)) for point in points)
        return data, len(data), [times_generator(log * pow(n, -1, R)) for log in answers]


@dataclass(frozen=True)
class Proofs(Case):
    coefficients: int
    cell: int
    phases = ("spectra", "sums", "stage")
    tuning = Tuning(max_table_bytes=20000, max_workspace_bytes=1)

    @property
    def fields(self):
        return {"operation": PROOFS, "coefficients": self.coefficients, "cell": self.cell}

    @functools.cache  # noqa: B019
    def data(self, seed, rows):
        length, draw = 2 * self.coefficients // self.cell, random.Random(seed)

        def quotient_at_two(polynomial, coset):
            c, rest = pow(7, (R - 1) // length * coset, R), list(polynomial)
            for i in reversed(range(self.cell, len(rest))):
                rest[i - self.cell] += c * rest[i]
            return sum(value << i for i, value in enumerate(rest[self.cell :]))

        polynomials = [[draw.randrange(R) for _ in range(self.coefficients)] for _ in range(rows)]
        logs = by_position([quotient_at_two(p, c) for c in range(length)] for p in polynomials)
        data = b"".join(value.to_bytes(32, "little") for p in polynomials for value in p)
        return data, 144 * len(logs), list(map(times_generator, logs))


class Blobs(Case):
    """Those of a X^64 + b, which is constant on each cell. Every proof is a G."""

    #: The host takes seconds for each plan.
    places = ("gpu",)
    phases = ("cells", "spectra", "sums", "stage", "compress")
    fields = {"operation": BLOBS}  # noqa: RUF012
    read = bytes

    def data(self, seed, rows):
        draw, blobs, answers = random.Random(seed), b"", b""
        cosets = [pow(7, (R - 1) // 128 * int(f"{i:07b}"[::-1], 2), R) for i in range(128)]
        for _ in range(rows):
            a, b = draw.randrange(R), draw.randrange(R)
            cells = b"".join(64 * blob_of([(a * c + b) % R]) for c in cosets)
            blobs += cells[:BLOB_BYTES]
            answers += cells + 128 * compressed([(value, 0) for value in times_generator(a)])
        return blobs, len(answers), answers


class PinnedBlobs(Blobs):
    is_pinned = True


SMALL = Proofs(coefficients=8, cell=4)
CASES = {
    "stage": Stage(length=4, root=5),
    "proofs": SMALL,
    "blobs": Blobs(),
    "pinned-blobs": PinnedBlobs(),
}
pytest_generate_tests = over(CASES)


class TestFk20(Contract):
    pass


@in_places(*PLACES)
@pytest.mark.parametrize(
    ("kind", "order", "words"),
    [(SMALL, "little", "coefficient 5 of row 1"), (Blobs(), "big", "element 5 of blob 1")],
)
def test_a_scalar_at_or_above_r_is_named_and_spoils_only_its_row(place, kind, order, words):
    data, size, expected = kind.data(0, 3)
    with kind.plan(place) as plan:
        for value in (R, 2**256 - 1):
            scalars = np.frombuffer(data, np.uint8).reshape(3, -1, 32).copy()
            scalars[1, [5, -1]] = list(value.to_bytes(32, order))
            source, output = place.put(scalars), place.put(np.zeros(size, np.uint8))
            report = functools.partial(place.library, "fk20_execute", plan, 3, source, output, None)
            if place.name == "gpu":
                report()
                report = functools.partial(place.library, "plan_wait", plan, None)
            with refused(INVALID_ARGUMENT, f"{words} is not below the modulus"):
                report()
            found = kind.read(output.get().tobytes())
            for row in (0, 2):
                part = slice(row * size // 3, (row + 1) * size // 3)
                part = slice(row, None, 3) if kind is SMALL else part
                assert found[part] == expected[part]
        run(place, plan, kind.job(place, plan, 2))


def point_with_x(x):
    return bytes([0x80]) + x.to_bytes(47, "big")


@in_places(*PLACES)
def test_each_point_of_the_setup_is_checked(place):
    for index, point, words in [
        (0, bytes(48), "is malformed"),
        (1, (P + (0x80 << 376)).to_bytes(48, "big"), "is malformed"),
        (2, INFINITY[:-1] + b"\1", "is malformed"),
        (3, point_with_x(1), "is not on the curve"),
        (7, point_with_x(4), "is outside the subgroup"),
    ]:
        setup = SETUP.reshape(-1, 48).copy()
        setup[index] = list(point)
        with (
            refused(INVALID_ARGUMENT, f"point {index} of g1_monomial {words}"),
            SMALL.plan(place, g1_monomial=setup.ctypes.data),
        ):
            pass


@in_places("host")
def test_bad_problems_are_refused(place):
    stage, blobs = CASES["stage"], CASES["blobs"]
    for kind, changes, words in [
        (stage, {"operation": 0}, "operation is 0"),
        (stage, {"max_rows": 0}, "max_rows is 0"),
        (stage, {"max_rows": 2**62}, "max_rows .* at most 16777216"),
        (stage, {"length": 12}, "length is 12, not a power of two"),
        (stage, {"length": 8192}, "length .* at most 4096"),
        (stage, {"root": 3}, "root is 3"),
        (stage, {"cell": 4}, "coefficients and cell must be 0"),
        (SMALL, {"cell": 8}, "cell is 8"),
        (SMALL, {"coefficients": 2**20}, "coefficients / cell"),
        (SMALL, {"g1_monomial": None}, "g1_monomial is a null"),
        (SMALL, {"g1_count": 7}, "g1_count is 7, and must be at least 8"),
        (blobs, {"root": 5}, "root must be 0"),
        (blobs, {"g1_count": 4095}, "at least 4096"),
    ]:
        with refused(INVALID_ARGUMENT, words), kind.plan(place, **changes):
            pass
    with refused(UNSUPPORTED, "smallest tables take 768 KiB"):
        place.library.size("fk20_estimate", blobs.problem(place), None, Tuning(max_table_bytes=1))


@in_places(*PLACES)
def test_bad_arguments_are_refused_and_only_the_gpu_needs_alignment(place):
    data, size, expected = SMALL.data(0, 3)
    source = place.put(np.frombuffer(b"\0" + data, np.uint8))
    output = place.put(np.zeros(1 + size, np.uint8))
    with SMALL.plan(place) as plan:
        execute = functools.partial(place.library, "fk20_execute", plan)
        for arguments, words in [
            ((4, source, output), "rows is 4"),
            ((-1, source, output), "rows is -1"),
            ((1, None, output), "input is a null"),
            ((1, source, None), "output is a null"),
            ((1, output.address + 32, output), "input and output overlap"),
        ]:
            with refused(INVALID_ARGUMENT, words):
                execute(*arguments, None)
        execute(0, None, None, None)
        if place.name == "gpu":
            with refused(INVALID_ARGUMENT, "input is not aligned to 16"):
                execute(3, source.address + 1, output, None)
        else:
            execute(3, source.address + 1, output.address + 1, None)
            assert affine_points(output.get()[1:].tobytes()) == expected
        run(place, plan, SMALL.job(place, plan, 1))
