#include "harness/tests/fuzz/suite_targets.hpp"

namespace fftarena::fuzz {
namespace {

const Registration fft_cases(
    "fft-cases",
    case_target("fft", {"2..9xnx8,fill=1k", "10..1m,most=4,only=primes",
                        "rb13..99v2..3,only=smooth5", "4:3x3:4*2:1:40", "r3x4x5x6x2,axes=(-1,2)",
                        "b2..5x4,axes=[0,1],kind=dst2,norm=ortho", "i4:-3x3:-1*2"}));

const Registration fft_arrays("fft-arrays",
                              array_target("fft", 64 * kibibyte,
                                           {{"", "<c8 C 4,6 1 -2 3"},
                                            {"irf4x5", "<f8 F 3,4,5 0.5 2"},
                                            {"rb", "<c16 C 2,3 1 0"},
                                            {"axes=2,0,norm=forward", "<f4 F 3,2,4 1 2"},
                                            {"4:4*4:1,kind=dct1", "<f8 C 4,4 1 2 3"},
                                            {"4:-1:1*3:0:4", "<c8 C 4 1 2 3"},
                                            {"6:3:2v2,offset=1", "<f16 C 6,1,2 1e-3"},
                                            {"memory=1k", ">i2 F 3,3 abc"}}));

}  // namespace
}  // namespace fftarena::fuzz
