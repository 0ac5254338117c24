#include "harness/tests/fuzz/suite_targets.hpp"

namespace fftarena::fuzz {
namespace {

const Registration nufft_cases("nufft-cases",
                               case_target("nufft", {"modes=2^4x1k,points=2.5e3,order=centered",
                                                     "modes=8,tol=1e-2..3e-5"}));

// The parts are the case, the points, the values and the targets.
const Registration nufft_arrays(
    "nufft-arrays",
    array_target("nufft", 256 * kibibyte,
                 {{"modes=4x6,tol=1e-3", "<f4 C 5,2 0.5 -3 1", "<c8 C 2,5 1 2 3"},
                  {"type=2,units=grid,order=fft", "<f8 F 4,3 0 1.5", "<c16 C 2,3,2 1 -1 2"},
                  {"sign=-1", "<f8 C 3 -2 1 7", "<f16 C 3 1", "<f8 C 4 3 -5"},
                  {"type=3,modes=8,dist=radial", "", "<f4 C 6 1", "<f4 C 2,1 1 2"},
                  {"type=3,modes=4x4,targets=3", "<f8 C 2,2 1 2 3"},
                  {"modes=4x4,units=cycles", "<f4 C 2,4,2 0.1 -0.3 0.2", "<c8 C 3,2,4 1 2 3"},
                  {"modes=4x4", "<f8 F 3,4,5 1 2 0", "<c8 F 1,4,5,2 1 2 3"},
                  {"type=spread,modes=32", "<f8 C 3 1 2"},
                  {"type=interp,points=4", "", "<c8 C 32 1"}}));

}  // namespace
}  // namespace fftarena::fuzz
