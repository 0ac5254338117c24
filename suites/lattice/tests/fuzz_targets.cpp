#include <fftarena/lattice/variant.hpp>

#include "harness/tests/fuzz/suite_targets.hpp"

namespace fftarena::fuzz {
namespace {

struct LatticeTaker : lattice::Variant {
  [[nodiscard]] VariantInfo info() const override { return {.name = "taker"}; }
  [[nodiscard]] Refusal refusal(const lattice::Problem&, const VariantContext&) const override {
    return std::nullopt;
  }
  [[nodiscard]] std::unique_ptr<lattice::Plan> plan(const lattice::Problem&,
                                                    const lattice::Buffers&,
                                                    const VariantContext&) const override {
    return nullptr;
  }
};
const LatticeTaker lattice_taker;

const Registration lattice_cases(
    "lattice-cases",
    case_target("lattice", {"grid=4x5x6,spacing=1x0.5x2,period=2.5,range=2:-1,q=3"}));

// The parts are the case, the cell, the waves, the period and the fill.
const Registration lattice_arrays(
    "lattice-arrays",
    array_target("lattice", 128 * kibibyte,
                 {{"grid=4,order=1,upsample=1,period=3,spacing=2,q=2", "<f4 C 3,3,4 0 1 2"},
                  {"order=1,upsample=1", "<f8 F 3,3,3 1 -1", "<f8 C 3,3,4,4,5 0.5 0 1"},
                  {"order=1,kind=twist", "<f16 C 3,4,3 0 1", "", "<f8 C 4,4,4 2 3",
                   "<f4 C 4,4,4 1 0"},
                  {"", "", "", "", "|u1 C 8,8,8 abc"}},
                 &lattice_taker));

}  // namespace
}  // namespace fftarena::fuzz
