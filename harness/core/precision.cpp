#include <fftarena/precision.hpp>

#include <algorithm>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

namespace fftarena {

std::string to_string(Precision precision) {
  return precision_traits(precision).name;
}

Precision parse_precision(std::string_view text) {
  for (std::size_t i = 0; i < precision_table.size(); ++i) {
    if (lower_case(text) == precision_table[i].name) {
      return static_cast<Precision>(i);
    }
  }
  throw UsageError("unknown precision '" + std::string(text) +
                   "': use f32 or f64, or for fft also f16 or bf16");
}

std::vector<Precision> real_precisions(const std::vector<Precision>& asked,
                                       std::optional<Precision> own) {
  if (std::ranges::count(asked, Precision::exact) > 0) {
    throw UsageError("this suite runs in f32 and f64 only");
  }
  if (!asked.empty()) {
    return asked;
  }
  return own ? std::vector{*own} : std::vector{Precision::f32, Precision::f64};
}

}  // namespace fftarena
