"""Times `fused` against the faster of cuFFT and VkFFT in f32, on groups of shapes. It needs a GPU.

python shapes_check.py [--group NAME]... [--variant 'fused[route=2]']...
"""

import argparse
import math
import random
import statistics

import fftarena

PEERS = ["cufft", "vkfft"]
GROUPS = {
    "real": "orf65536*1024 orf256x256*1024 orb256x256*1024 orf1024x1024*64 orf64x64x64*256"
    " orf128x128x128*32 orb128x128x128*32 orf512x512x512",
    "factors": "ocf320x320*320 ocf384x384*224 ocf1080x1920*16 ocf96x96x96*36 ocf100x100x100*32"
    " ocf200x200x200*4 ocf48000*700 orf360x360x360",
    "powers": "ocf32768*2048 ocf65536*1024 ocf128x128*4096 ocf256x256*1024 ocf512x512*256"
    " ocf1024x1024*64 ocf16x16x16*16384 ocf32x32x32*2048 ocf64x64x64*256 ocf128x128x128*32"
    " ocf256x256x256 ocf512x512x512",
    "large": "ocf2048x2048*8 ocf4096x4096 icb8192x4096 ocf1048576*32 ocf33554432",
    "short": "ocf256*65536 ocf4096*4096 ocf16384*1024",
    "small": "ocf256x256 ocf1024x1024 ocf64x64x64",
}


def random_case(draw: random.Random) -> str:
    """Of rank 2 or 3, with factors up to 7, and batched to between 2^24 and 2^26 points."""
    rank = draw.choice([2, 3])
    smooth = [n for n in range(16, 4097 if rank == 2 else 401) if 210**12 % n == 0]
    shape = draw.choices(smooth, k=rank)
    points = math.prod(shape)
    batch = draw.randint(-(-(2**24) // points), 2**26 // points)
    return f"o{draw.choice('cr')}{draw.choice('fb')}{'x'.join(map(str, shape))}*{batch}"


def measure(cases: list[str], variants: list[str], peers: list[str]) -> None:
    results = fftarena.run("fft", cases, peers + variants, precision="f32", time_budget=0.2)
    times: dict[str, dict[str, float]] = {}
    for record in results.records:
        if record["status"] == "ok" and "unreliable" not in record:
            seconds = record["seconds"]["execute"]
            times.setdefault(record["case"], {})[record["variant"]] = seconds
        elif record["status"] != "unsupported":
            print(record["case"], record["variant"], record.get("reason") or record["unreliable"])
    speed_ups: dict[str, list[float]] = {}
    for case, seconds in times.items():
        rival = min((seconds.pop(peer) for peer in peers if peer in seconds), default=math.nan)
        for variant, own in seconds.items():
            speed_ups.setdefault(variant, []).append(rival / own)
            print(f"  {case:26} {variant:42} {1e6 * own:8.1f} us {rival / own:5.2f}x")
    for variant, each in speed_ups.items():
        mean = statistics.geometric_mean(each)
        print(f"{variant}: {mean:.2f}x on {len(each)} of {len(cases)}, at worst {min(each):.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", action="append", choices=[*GROUPS, "random"])
    parser.add_argument("--variant", action="append")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw = random.Random(options.seed)
    groups = GROUPS | {"random": " ".join(random_case(draw) for _ in range(40))}
    for name in options.group or groups:
        print(name, flush=True)
        measure(groups[name].split(), options.variant or ["fused"], PEERS)


if __name__ == "__main__":
    main()
