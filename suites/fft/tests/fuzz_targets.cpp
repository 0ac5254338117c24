#include "harness/tests/fuzz/suite_targets.hpp"

namespace fftarena::fuzz {
namespace {

const Registration fft_cases("fft-cases",
                             case_target("fft", {"2..9xnx8,fill=1k", "10..1m,most=4,only=primes",
                                                 "rb13..99v2..3,only=smooth5", "4:3x3:4*2:1:40"}));

const Registration fft_arrays("fft-arrays", array_target("fft", 64 * kibibyte,
                                                         {{"", "<c8 C 4,6 1 -2 3"},
                                                          {"irf4x5", "<f8 F 3,4,5 0.5 2"},
                                                          {"rb", "<c16 C 2,3 1 0"},
                                                          {"6:3:2v2,offset=1", "<f16 C 6,1,2 1e-3"},
                                                          {"memory=1k", ">i2 F 3,3 abc"}}));

}  // namespace
}  // namespace fftarena::fuzz
