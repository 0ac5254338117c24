#include "suites/lattice/fresh_inputs.hpp"

#include <numbers>

#include <fftarena/array_arithmetic.hpp>

namespace fftarena::lattice {
namespace {

/// The main input with its waves times a factor. It keeps no answer, which would be as large as the
/// fine grid, and computes one when it is asked to.
class End final : public TestVector {
 public:
  End(const Problem& problem, const Judge& main, double factor)
      : problem_(problem), main_(main), factor_(factor) {}

  [[nodiscard]] double wave(Size i) const { return factor_ * main_.data().waves[i]; }

  void write(int array, GuardedBuffer& buffer) const override {
    if (array == Arrays::waves) {
      write_reals(problem_, buffer, [&](Size i) { return wave(i); });
    } else {
      main_.write(array, buffer);
    }
  }

  [[nodiscard]] const void* setup() const override { return main_.setup(); }

  [[nodiscard]] Verdict judge(HostArrays arrays, const VariantBase& variant) const override {
    return Judge(main_, factor_, main_.data().setup).judge(arrays, variant);
  }

  [[nodiscard]] Strings save(const std::filesystem::path& stem) const override {
    return Judge(main_, factor_, main_.data().setup).save(stem);
  }

  void write_answer(int array, GuardedBuffer& buffer) const override {
    main_.write_scaled_answer(factor_, array, buffer);
  }

  [[nodiscard]] Tolerance tolerance(int array, const VariantBase& variant) const override {
    return main_.tolerance(array, variant);
  }

 private:
  const Problem& problem_;
  const Judge& main_;
  double factor_;
};

}  // namespace

FreshInputs::FreshInputs(const Problem& problem, const Judge& main)
    : problem_(problem), main_(main) {
  const double far = 1 + main.linear_stretch();
  for (const double factor : {1.0, far, -1.0, -far}) {
    ends_.push_back(std::make_unique<End>(problem, main, factor));
  }
}

TrialInput FreshInputs::next() {
  const Size side = count_ % 2;
  // The fractional parts of multiples of the golden ratio spread evenly, and never repeat.
  const Size number = 1 + count_++ / 2;
  const double turns = static_cast<double>(number) * std::numbers::phi;
  const double share = std::round((turns - std::floor(turns)) * 0x1p20) * 0x1p-20;
  const Mixture mixture{ends_[2 * side].get(), ends_[2 * side + 1].get(), 1 - share, share};
  const auto make = [this, mixture] {
    const auto& first = dynamic_cast<const End&>(*mixture.first);
    const auto& second = dynamic_cast<const End&>(*mixture.second);
    Data data = main_.data();
    with_real_type(problem_.precision, [&]<class Real>(Real) {
      for (Size i = 0; i < std::ssize(data.waves); ++i) {
        data.waves[i] = mix_reals<Real>(mixture.first_weight, first.wave(i), mixture.second_weight,
                                        second.wave(i));
      }
    });
    return std::make_shared<Judge>(problem_, std::move(data));
  };
  return {make, mixture};
}

}  // namespace fftarena::lattice
