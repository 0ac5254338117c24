#include "impls/fft/common/reorder.hpp"

namespace fftarena::fft {

void reorder_on_host(const Reorder& reorder, Precision precision, const void* source,
                     void* target) {
  with_real_type(precision, [&]<class Real>(Real) {
#pragma omp parallel for schedule(static) if (reorder.elements >= 4096)
    for (std::uint32_t i = 0; i < reorder.elements; ++i) {
      static_cast<Complex<Real>*>(target)[i] =
          reordered_element(reorder, static_cast<const Complex<Real>*>(source), i);
    }
  });
}

}  // namespace fftarena::fft
