// With a weight of 1/4 on every link, A becomes the matrix that the DCT-II makes diagonal, and is
// changed by a factor of 4 at most. In the ring's order that matrix is a circulant, so a plain real
// FFT solves with it, and no cosine transform's twiddles are needed.

#include <fftarena/cufft.hpp>
#include <fftarena/kernel.hpp>

#include "impls/lattice/common/device/conjugate_gradients.hpp"
#include "impls/lattice/common/ring.hpp"

namespace fftarena::lattice {
namespace {

Node spectrum_extents(const Problem& problem) {
  return extents({problem.grid[0], problem.grid[1], problem.grid[2] / 2 + 1});
}

Size spectrum_bytes(const Problem& problem) {
  return 2 * volume(spectrum_extents(problem)) * problem.real_bytes();
}

template <class Real>
struct Division {
  Complex<Real>* spectrum;
  Node n;
  /// Of z, y and x, one after another, times the number of nodes.
  const Real* eigenvalues;
};

template <class Real>
__global__ void divide_kernel(Division<Real> job) {
  if (const Size i = item_number(); i < volume(job.n)) {
    const Node mode = node_at(i, job.n);
    const Real* values = job.eigenvalues;
    const Real sum =
        values[mode[0]] + values[job.n[0] + mode[1]] + values[job.n[0] + job.n[1] + mode[2]];
    job.spectrum[i] = job.spectrum[i] * divide_mode<Real>(1, sum);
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
        work_(device, std::max({forward_.work_bytes(), backward_.work_bytes(), Size{1}})),
        spectrum_(device, spectrum_bytes(problem)),
        result_(device, problem.coarse_bytes()) {
    forward_.use_work_area(work_.data());
    backward_.use_work_area(work_.data());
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
           {reinterpret_cast<Complex<Real>*>(spectrum_.data()), n_,
            reinterpret_cast<const Real*>(eigenvalues_.data())});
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
  DeviceMemory work_;
  DeviceMemory spectrum_;
  DeviceMemory result_;
  DeviceMemory eigenvalues_;
};

Size work_bytes(const Problem& problem) {
  // cuFFT's work area may be as large as the spectrum.
  return ConjugateGradients::work_bytes(problem) + problem.coarse_bytes() +
         2 * spectrum_bytes(problem);
}

std::unique_ptr<Plan> make_plan(const Problem& problem, const Buffers& buffers,
                                const VariantContext& context) {
  return with_real_type(problem.precision, [&]<class Real>(Real) {
    // An iteration after the last would still run its transforms, so the host looks after each.
    return plan_three_solves(
        problem, buffers, *context.device,
        {problem, context, 1, std::make_unique<UniformRings<Real>>(problem, *context.device)});
  });
}

}  // namespace

Method pcg_dct_method() {
  return {{.name = "pcg-dct",
           .description = "As cg, preconditioned by the cosine transform",
           .settings = ConjugateGradients::settings()},
          work_bytes,
          make_plan,
          ConjugateGradients::refusal};
}

}  // namespace fftarena::lattice
