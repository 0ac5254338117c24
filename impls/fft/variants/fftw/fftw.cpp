#include "impls/fft/variants/fftw/fftw_variant.hpp"
#include "impls/fft/variants/fftw/linked_fftw.hpp"
#include "impls/fft/variants/variants.hpp"

namespace fftarena::fft {
namespace {

class FftwVariant final : public FftwLikeVariant {
 public:
  [[nodiscard]] VariantInfo info() const override { return peer("fftw", "FFTW 3, threaded"); }
  [[nodiscard]] Strings libraries() const override { return fftw_libraries(); }

 private:
  [[nodiscard]] const FftwInterface& library() const override { return linked_fftw(); }
};

}  // namespace

std::shared_ptr<Variant> make_fftw() {
  return std::make_shared<FftwVariant>();
}

}  // namespace fftarena::fft
