// The textbook method: for each harmonic, a solve whose residual the host reads after every
// iteration, and a pass over the fine grid that adds its grating.

#include <complex>

#include <fftarena/kernel.hpp>

#include "impls/lattice/kernels/gratings.hpp"
#include "impls/lattice/variants/cg-per-harmonic/texture.hpp"
#include "impls/lattice/variants/common/baseline.hpp"

namespace fftarena::lattice_baselines {
namespace {

template <class Real>
struct Grating {
  Real* field;
  Complex<Real> coefficient;
  Node n;
  Node fine;
  int upsample;
  /// Null if the phase is in the texture.
  const Real* phase;
  cudaTextureObject_t texture;

  [[nodiscard]] __device__ Real phase_at(Node node) const {
    if (phase == nullptr) {
      const auto place = [&](int axis) {
        return static_cast<float>(node[axis]) / static_cast<float>(upsample) + 0.5F;
      };
      return tex3D<float>(texture, place(2), place(1), place(0));
    }
    const Between<Real> z(node[0], upsample, n[0]);
    const Between<Real> y(node[1], upsample, n[1]);
    const Between<Real> x(node[2], upsample, n[2]);
    const auto row = [&](int at_z, int at_y) {
      const Real* values = phase + position_of({{at_z, at_y, 0}}, n);
      return mix(values[x.low], values[x.high], x.fraction);
    };
    const auto plane = [&](int at_z) {
      return mix(row(at_z, y.low), row(at_z, y.high), y.fraction);
    };
    return mix(plane(z.low), plane(z.high), z.fraction);
  }
};

template <class Real>
__global__ void grating_kernel(Grating<Real> grating) {
  if (const Size i = item_number(); i < volume(grating.fine)) {
    Complex<Real> wave{};
    cosine_and_sine<Real>(grating.phase_at(node_at(i, grating.fine)), wave.re, wave.im);
    grating.field[i] += (grating.coefficient * wave).re;
  }
}

bool uses_texture(const Settings& settings) {
  return settings.text("filter") == "texture";
}

/// The complex coefficient of the harmonic (k, j, i), from the real series of `cell_weights`. On
/// each axis, a cos + b sin gives (a - ib) / 2 to the positive harmonic and (a + ib) / 2 to the
/// negative.
std::complex<double> coefficient_of(Node harmonic, const std::vector<double>& weights, int side) {
  std::complex<double> sum = 0;
  for (int sines = 0; sines < 8; ++sines) {
    std::complex<double> factor = 1;
    int index = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int m = harmonic[axis];
      const int is_sine = (sines >> axis) & 1;
      const std::complex<double> of_sine(0, -0.5 * std::clamp(m, -1, 1));
      factor *= is_sine == 1 ? of_sine : std::complex(m == 0 ? 1 : 0.5);
      index = index * side + std::max(2 * std::abs(m) - 1 + is_sine, 0);
    }
    sum += factor * weights[index];
  }
  return sum;
}

class PerHarmonicPlan final : public CudaPlan {
 public:
  PerHarmonicPlan(kernels::Context& context, const Problem& problem, ConjugateGradients& solver,
                  const Settings& settings)
      : CudaPlan(context, problem), solver_(solver), phase_(context, problem.coarse_bytes()) {
    if (uses_texture(settings)) {
      texture_.emplace(extents(problem.grid));
    }
  }

  void execute(const Arrays& arrays) override {
    const int side = problem().side();
    const int order = problem().order;
    solver_.reset_counts();
    context().in_phase(phase::sum, [&] {
      cuda::fill_with_zeros(arrays.field, problem().fine_count() * problem().real_bytes(),
                            context().stream());
    });
    for (int m = 0; m < problem().harmonics(); ++m) {
      const Node index = node_at(m, {{side, side, side}});
      const Node harmonic{{index[0] - order, index[1] - order, index[2] - order}};
      void* to = place_for(harmonic, arrays.phases);
      solver_.solve(context(), arrays.waves, harmonic, to);
      context().in_phase(phase::sum, [&] {
        add_grating(coefficient_of(harmonic, weights(), side), to, arrays.field);
      });
    }
  }

 private:
  /// The phases of g1, g2 and g3 themselves are outputs. All others share one buffer.
  [[nodiscard]] void* place_for(Node harmonic, void* phases) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (harmonic[axis] == 1 && harmonic[(axis + 1) % 3] == 0 && harmonic[(axis + 2) % 3] == 0) {
        return static_cast<std::byte*>(phases) + (2 - axis) * problem().coarse_bytes();
      }
    }
    return phase_.data();
  }

  void add_grating(std::complex<double> coefficient, void* phase, void* field) const {
    if (texture_) {
      texture_->fill(phase, context().stream());
    }
    with_real_type(problem().precision, [&]<class Real>(Real) {
      // nvcc 12.1 miscompiles designated initialisers here.
      Grating<Real> grating{};
      grating.field = static_cast<Real*>(field);
      grating.coefficient.re = static_cast<Real>(coefficient.real());
      grating.coefficient.im = static_cast<Real>(coefficient.imag());
      grating.n = extents(problem().grid);
      grating.fine = extents(problem().fine_grid());
      grating.upsample = problem().upsample;
      grating.phase = texture_ ? nullptr : static_cast<const Real*>(phase);
      grating.texture = texture_ ? texture_->object() : cudaTextureObject_t{};
      launch(grating_kernel<Real>, thread_for_each(problem().fine_count()), context().stream(),
             grating);
    });
  }

  ConjugateGradients& solver_;
  kernels::Buffer phase_;
  std::optional<Texture> texture_;
};

Refusal refusal(const Problem& problem, const Settings& settings) {
  if (uses_texture(settings) && problem.precision == Precision::f64) {
    return "textures do not interpolate in f64; set filter=arithmetic";
  }
  // A trilinear weight is a product of three fractions, so upsample=8 would need 9 bits.
  if (uses_texture(settings) && 4 % problem.upsample != 0) {
    return "textures interpolate with 8-bit weights, which are too coarse for upsample=" +
           std::to_string(problem.upsample) + "; set filter=arithmetic";
  }
  return ConjugateGradients::refusal(problem);
}

}  // namespace

Baseline cg_per_harmonic() {
  std::vector<Setting> settings = ConjugateGradients::settings();
  settings.push_back({.name = "filter",
                      .default_value = "texture",
                      .description = "What interpolates a phase",
                      .choices = {"texture", "arithmetic"}});
  return {
      .info = {.name = "cg-per-harmonic",
               .description = "The textbook method: a solve and a pass for each harmonic",
               .role = Role::baseline,
               .settings = settings},
      .solver =
          [](const Problem& problem, const VariantContext& context) {
            return ConjugateGradients(problem, context, 1);
          },
      .extra_bytes = [](const Problem& problem) { return 2 * problem.coarse_bytes(); },
      .plan = [](auto&... arguments) { return std::make_unique<PerHarmonicPlan>(arguments...); },
      .refusal = refusal};
}

}  // namespace fftarena::lattice_baselines
