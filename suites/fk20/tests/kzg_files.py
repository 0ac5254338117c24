"""Blobs and setups for the tests, from plain integer arithmetic."""

import random


def _number(high, low):
    return int(high + low, 16)


P = _number(
    "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf",
    "6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
)
R = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
BLOB_BYTES = 131072
INFINITY = b"\xc0" + bytes(47)

# A coordinate is a pair, real part first, in both groups.
G1 = (
    (
        _number(
            "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905",
            "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
        ),
        0,
    ),
    (
        _number(
            "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af6",
            "00db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
        ),
        0,
    ),
)
G2 = (
    (
        _number(
            "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02",
            "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
        ),
        _number(
            "13e02b6052719f607dacd3a088274f65596bd0d09920b61a",
            "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
        ),
    ),
    (
        _number(
            "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a7",
            "6d429a695160d12c923ac9cc3baca289e193548608b82801",
        ),
        _number(
            "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af",
            "267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
        ),
    ),
)


def _times(a, b):
    return (a[0] * b[0] - a[1] * b[1]) % P, (a[0] * b[1] + a[1] * b[0]) % P


def _less(a, b, times=1):
    return (a[0] - times * b[0]) % P, (a[1] - times * b[1]) % P


def doubled(point):
    x, y = point
    scale = 3 * pow(2 * (y[0] ** 2 + y[1] ** 2), -1, P)
    slope = _times(_times(x, x), (y[0] * scale, -y[1] * scale))
    new_x = _less(_times(slope, slope), x, 2)
    return new_x, _less(_times(slope, _less(x, new_x)), y)


def compressed(point):
    x, y = point
    flags = 0x80 | 0x20 * (2 * (y[1] or y[0]) > P)
    parts = b"".join(part.to_bytes(48, "big") for part in (x[::-1] if x[1] else x[:1]))
    return bytes([parts[0] | flags]) + parts[1:]


def _powers_of_two(point, count):
    lines = []
    for _ in range(count):
        lines.append(compressed(point).hex())
        point = doubled(point)
    return lines


def setup_lines(g1_count=4096, g2_count=65):
    """For the secret 2. Its Lagrange block holds sound points, but not the Lagrange form."""
    powers = _powers_of_two(G1, g1_count)
    return [str(g1_count), str(g2_count), *powers[::-1], *_powers_of_two(G2, g2_count), *powers]


def blob_of(elements):
    return b"".join(element.to_bytes(32, "big") for element in elements)


def random_blob(seed):
    generator = random.Random(seed)
    return blob_of(generator.randrange(R) for _ in range(4096))


def monomial_blob(degree):
    """That of X^degree."""
    root = pow(7, (R - 1) // 4096 * degree, R)
    return blob_of(pow(root, int(f"{i:012b}"[::-1], 2), R) for i in range(4096))


def split_output(output):
    """For each blob, the bytes of its cells and the list of its proofs."""
    size = 2 * BLOB_BYTES + 128 * 48
    assert len(output) % size == 0
    parts = [output[start : start + size] for start in range(0, len(output), size)]
    starts = range(2 * BLOB_BYTES, size, 48)
    return [(part[: 2 * BLOB_BYTES], [part[i : i + 48] for i in starts]) for part in parts]
