#include "reference/fft/dft.hpp"

#include <fftw3.h>
#include <omp.h>

#include <functional>
#include <numeric>
#include <stdexcept>

namespace fftarena::reference {
namespace {

constexpr Size threaded_elements = Size{1} << 15;

template <class Real>
struct Fftw;

template <>
struct Fftw<double> {
  using Complex = fftw_complex;
  using Plan = fftw_plan;
  static constexpr auto init_threads = fftw_init_threads;
  static constexpr auto plan_with_nthreads = fftw_plan_with_nthreads;
  static constexpr auto plan = fftw_plan_guru64_dft;
  static constexpr auto execute = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <>
struct Fftw<long double> {
  using Complex = fftwl_complex;
  using Plan = fftwl_plan;
  static constexpr auto init_threads = fftwl_init_threads;
  static constexpr auto plan_with_nthreads = fftwl_plan_with_nthreads;
  static constexpr auto plan = fftwl_plan_guru64_dft;
  static constexpr auto execute = fftwl_execute_dft;
  static constexpr auto destroy = fftwl_destroy_plan;
};

template <class Library>
std::shared_ptr<void> make_plan(const Lengths& lengths, Size members, int sign,
                                typename Library::Complex* values) {
  std::vector<fftw_iodim64> axes(lengths.size());
  Size stride = 1;
  for (std::size_t axis = lengths.size(); axis-- > 0;) {
    axes[axis] = {lengths[axis], stride, stride};
    stride *= lengths[axis];
  }
  const fftw_iodim64 batch{members, stride, stride};

  static const bool has_threads = Library::init_threads() != 0;
  if (has_threads) {
    Library::plan_with_nthreads(members * stride >= threaded_elements ? omp_get_max_threads() : 1);
  }
  // FFTW_ESTIMATE leaves the array alone while planning, and with FFTW_UNALIGNED the plan serves
  // any array.
  auto* plan = Library::plan(static_cast<int>(axes.size()), axes.data(), 1, &batch, values, values,
                             sign, FFTW_ESTIMATE | FFTW_UNALIGNED);
  if (plan == nullptr) {
    throw std::runtime_error("FFTW has no plan for the reference transform");
  }
  return {plan, Library::destroy};
}

}  // namespace

Size product(const Lengths& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), Size{1}, std::multiplies<>());
}

template <class Real>
void Transform<Real>::operator()(std::complex<Real>* data) {
  using Library = Fftw<Real>;
  auto* values = reinterpret_cast<typename Library::Complex*>(data);
  if (!plan_) {
    plan_ = make_plan<Library>(lengths_, members_, sign_, values);
  }
  Library::execute(static_cast<typename Library::Plan>(plan_.get()), values, values);
}

Size mirrored_row(const Lengths& lengths, Size row) {
  Size mirrored = 0;
  Size weight = 1;
  for (std::size_t axis = lengths.size() - 1; axis-- > 0;) {
    const Size n = lengths[axis];
    mirrored += (n - row % n) % n * weight;
    row /= n;
    weight *= n;
  }
  return mirrored;
}

template <class Real>
void complete_half_spectrum(const Lengths& lengths, Size members, std::complex<Real>* data) {
  const Size n = lengths.back();
  const Size rows = product(lengths) / n;
#pragma omp parallel for if (members * rows * n >= threaded_elements)
  for (Size line = 0; line < members * rows; ++line) {
    const Size row = line % rows;
    const Size partner = line - row + mirrored_row(lengths, row);
    for (Size k = n / 2 + 1; k < n; ++k) {
      data[line * n + k] = std::conj(data[partner * n + n - k]);
    }
  }
}

std::string fftw_release() {
  return fftw_version;
}

template class Transform<double>;
template class Transform<long double>;
template void complete_half_spectrum(const Lengths&, Size, std::complex<double>*);
template void complete_half_spectrum(const Lengths&, Size, std::complex<long double>*);

}  // namespace fftarena::reference
