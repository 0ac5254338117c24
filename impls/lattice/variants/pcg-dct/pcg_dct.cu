// The preconditioner is A with a weight of 1/4 on every link. It is within a factor of 4 of A, and
// the DCT-II makes it diagonal. In the ring's order it is a circulant matrix, so a plain real FFT
// solves with it, without the extra twiddle factors of a cosine transform.

#include <fftarena/cufft.hpp>
#include <fftarena/kernel.hpp>

#include "impls/lattice/kernels/ring.hpp"
#include "impls/lattice/variants/common/baseline.hpp"

namespace fftarena::lattice_baselines {
namespace {

Node spectrum_extents(const Problem& problem) {
  return extents({problem.grid[0], problem.grid[1], problem.grid[2] / 2 + 1});
}

Size spectrum_bytes(const Problem& problem) {
  return 2 * volume(spectrum_extents(problem)) * problem.real_bytes();
}

/// `values` holds the eigenvalues of z, then y, then x, each times the number of nodes.
template <class Real>
__global__ void divide_kernel(Complex<Real>* spectrum, Node n, const Real* values) {
  if (const Size i = item_number(); i < volume(n)) {
    const Node mode = node_at(i, n);
    const Real sum = values[mode[0]] + values[n[0] + mode[1]] + values[n[0] + n[1] + mode[2]];
    spectrum[i] = spectrum[i] * divide_mode<Real>(1, sum);
  }
}

template <class Real>
class UniformRings final : public Preconditioner {
 public:
  UniformRings(const Problem& problem, Device& device)
      : n_(spectrum_extents(problem)),
        stream_(cuda::stream_of(device)),
        forward_(plan(problem, sizeof(Real) == 4 ? CUFFT_R2C : CUFFT_D2Z)),
        backward_(plan(problem, sizeof(Real) == 4 ? CUFFT_C2R : CUFFT_Z2D)),
        workspace_(device, std::max({forward_.work_bytes(), backward_.work_bytes(), Size{1}})),
        spectrum_(device, spectrum_bytes(problem)),
        result_(device, problem.coarse_bytes()) {
    forward_.use_work_area(workspace_.data());
    backward_.use_work_area(workspace_.data());
    std::vector<Real> values;
    for (int axis = 0; axis < 3; ++axis) {
      for (int mode = 0; mode < n_[axis]; ++mode) {
        values.push_back(static_cast<Real>(ring_eigenvalue(problem, axis, mode) *
                                           static_cast<double>(problem.coarse_count())));
      }
    }
    eigenvalues_ = copy_to_device(device, values);
  }

  const void* apply(void* residual) override {
    forward_.execute(residual, spectrum_.data(), CUFFT_FORWARD);
    launch(divide_kernel<Real>, thread_for_each(volume(n_)), stream_,
           reinterpret_cast<Complex<Real>*>(spectrum_.data()), n_,
           reinterpret_cast<const Real*>(eigenvalues_.data()));
    backward_.execute(spectrum_.data(), result_.data(), CUFFT_INVERSE);
    return result_.data();
  }

 private:
  [[nodiscard]] cufft::Plan plan(const Problem& problem, cufftType type) const {
    const std::array<long long, 3> lengths{problem.grid[0], problem.grid[1], problem.grid[2]};
    return {3, lengths.data(), {}, {}, type, 1, stream_};
  }

  Node n_;
  cudaStream_t stream_;
  cufft::Plan forward_;
  cufft::Plan backward_;
  DeviceMemory workspace_;
  DeviceMemory spectrum_;
  DeviceMemory result_;
  DeviceMemory eigenvalues_;
};

Size extra_bytes(const Problem& problem) {
  // cuFFT's workspace may be as large as the spectrum.
  return problem.coarse_bytes() + 2 * spectrum_bytes(problem);
}

ConjugateGradients make_solver(const Problem& problem, const VariantContext& context) {
  return with_real_type(problem.precision, [&]<class Real>(Real) {
    // cuFFT cannot skip an iteration that is queued after convergence, so the host checks each.
    return ConjugateGradients(problem, context, 1,
                              std::make_unique<UniformRings<Real>>(problem, *context.device));
  });
}

}  // namespace

Baseline pcg_dct() {
  return {.info = {.name = "pcg-dct",
                   .description = "As cg, preconditioned by the cosine transform",
                   .settings = ConjugateGradients::settings()},
          .solver = make_solver,
          .extra_bytes = extra_bytes,
          .libraries = [] { return Strings{{"cuFFT", cufft::release()}}; }};
}

}  // namespace fftarena::lattice_baselines
