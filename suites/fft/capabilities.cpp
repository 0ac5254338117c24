#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <fftarena/fft/variant.hpp>

namespace fftarena::fft {

Refusal Variant::Capabilities::refusal(const Problem& problem) const {
  struct Need {
    bool is_needed;
    bool is_declared;
    const char* what;
    const char* name;
  };
  const std::array needs{
      Need{problem.precision == Precision::f16, f16, "half precision", "f16"},
      Need{problem.precision == Precision::bf16, bf16, "bfloat16", "bf16"},
      Need{problem.is_real_to_real(), real_to_real, "DCT or DST", "real_to_real"},
      Need{std::max(problem.axes.size(), problem.batch.size()) > 3, high_rank,
           "transform or batch of more than 3 axes", "high_rank"},
      Need{problem.norm != Problem::Norm::none, norm, "scaling", "norm"},
      Need{problem.input().leading_bytes() + problem.output().leading_bytes() > 0, negative_strides,
           "negative strides", "negative_strides"},
      Need{problem.is_broadcast(), broadcast, "stride of 0", "broadcast"}};
  for (const Need& need : needs) {
    if (need.is_needed && !need.is_declared) {
      return fmt::format("it takes no {} (the capability {})", need.what, need.name);
    }
  }
  return std::nullopt;
}

}  // namespace fftarena::fft
