#include "impls/fft/variants/fftw/fftw_variant.hpp"
#include "impls/fft/variants/fftw/linked_fftw.hpp"
#include "impls/fft/variants/variants.hpp"

namespace fftarena::fft {
namespace {

class FftwVariant final : public FftwLikeVariant {
 public:
  [[nodiscard]] VariantInfo info() const override { return peer("fftw", "FFTW 3, threaded"); }
  [[nodiscard]] Strings libraries() const override {
    Strings all = fftw_libraries();
    all[vector_instructions_key] = fftw_vector_instructions(fftw_version);
    return all;
  }

 private:
  [[nodiscard]] const FftwInterface& library() const override { return linked_fftw(); }
};

}  // namespace

std::shared_ptr<Variant> make_fftw() {
  return std::make_shared<FftwVariant>();
}

}  // namespace fftarena::fft
