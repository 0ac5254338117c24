#pragma once

#include "impls/fft/variants/fftw/fftw_interface.hpp"

namespace fftarena::fft {

/// What all libraries with FFTW's interface share, so that each gets the same calls.
class FftwLikeVariant : public Variant {
 public:
  [[nodiscard]] Capabilities capabilities() const override {
    return {.high_rank = true, .negative_strides = true, .broadcast = true, .real_to_real = true};
  }
  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override;
  [[nodiscard]] bool destroys_input(const Problem& problem) const override;
  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override;

 protected:
  static VariantInfo peer(std::string name, std::string description);

 private:
  [[nodiscard]] virtual const FftwInterface& library() const = 0;
};

}  // namespace fftarena::fft
