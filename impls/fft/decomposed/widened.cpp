#include "impls/fft/decomposed/widened.hpp"

#include <complex>

#include <fftarena/memory.hpp>
#include <fftarena/phases.hpp>

#include "impls/fft/common/strides.hpp"

namespace fftarena::fft::decomposed {
namespace {

Problem as_complex(const Problem& real) {
  Problem problem{.axes = packed(real.lengths()),
                  .batch = {},
                  .direction = real.direction,
                  .precision = real.precision,
                  .memory = real.memory};
  if (real.members() > 1) {
    problem.batch.push_back({real.members(), real.points(), real.points()});
  }
  return problem;
}

Size array_bytes(const Problem& complex) {
  const Size bytes = complex.input().span_bytes();
  if (const Refusal refusal = shortage(2 * bytes, "host", available_host_bytes())) {
    throw Unsupported("as a complex transform, " + *refusal);
  }
  return bytes;
}

class WidenedPlan final : public Plan {
 public:
  WidenedPlan(const Problem& problem, const Buffers& buffers, Device* device, const MakePlan& make)
      : real_(problem),
        complex_(as_complex(problem)),
        buffers_(buffers),
        device_(device),
        bytes_(array_bytes(complex_)),
        input_(bytes_, device),
        output_(bytes_, device),
        plan_(make(complex_, {input_.data(), output_.data()})) {}

  void execute() override {
    run(nullptr, [&] { plan_->execute(); });
  }

  Numbers execute_in_phases() override {
    Numbers phases;
    run(&phases, [&] { phases.merge(plan_->execute_in_phases()); });
    return phases;
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers all = plan_->metrics();
    all["widened"] = 1;
    return all;
  }

 private:
  void run(Numbers* phases, const std::function<void()>& transform) const {
    with_real_type(real_.precision, [&]<class Real>(Real) {
      wait_for(device_);
      host_phase(phases, "widen", [&] { widen<Real>(); });
      transform();
      wait_for(device_);
      host_phase(phases, "widen", [&] { narrow<Real>(); });
    });
  }

  /// Calls `visit(position, k, offsets)` for each element of the complex arrays. k is its index on
  /// the last axis, and the offsets are its places in the problem's own.
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    constexpr Size piece = 4096;
    const Axis last = real_.axes.back();
    std::vector<Axis> rows = real_.batch;
    rows.insert(rows.end(), real_.axes.begin(), real_.axes.end() - 1);
    const Size pieces = divide_up(last.length, piece);
    const Size count = element_count(rows) * pieces;
#pragma omp parallel for if (bytes_ > mebibyte)
    for (Size i = 0; i < count; ++i) {
      const Offsets row = offsets_at(rows, i / pieces);
      const Size first = i % pieces * piece;
      for (Size k = first; k < std::min(first + piece, last.length); ++k) {
        visit(i / pieces * last.length + k, k,
              Offsets{row.in + k * last.in_stride, row.out + k * last.out_stride});
      }
    }
  }

  /// Backward, a value and its missing conjugate add up to twice its real part.
  template <class Real>
  void widen() const {
    auto* to = reinterpret_cast<std::complex<Real>*>(input_.data());
    const auto* from = static_cast<const Real*>(buffers_.input);
    const Size n = real_.axes.back().length;
    for_each_element([&, is_forward = real_.is_real_to_complex()](Size i, Size k, Offsets at) {
      if (is_forward) {
        to[i] = from[at.in];
      } else if (2 * k > n) {
        to[i] = 0;
      } else {
        const Real weight = k == 0 || 2 * k == n ? 1 : 2;
        to[i] = {weight * from[2 * at.in], weight * from[2 * at.in + 1]};
      }
    });
  }

  template <class Real>
  void narrow() const {
    const auto* from = reinterpret_cast<const std::complex<Real>*>(output_.data());
    auto* to = static_cast<Real*>(buffers_.output);
    const Size n = real_.axes.back().length;
    for_each_element([&, is_forward = real_.is_real_to_complex()](Size i, Size k, Offsets at) {
      if (!is_forward) {
        to[at.out] = from[i].real();
      } else if (2 * k <= n) {
        to[2 * at.out] = from[i].real();
        to[2 * at.out + 1] = from[i].imag();
      }
    });
  }

  const Problem& real_;
  Problem complex_;
  Buffers buffers_;
  Device* device_;
  Size bytes_;
  HostMemory input_;
  HostMemory output_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace

std::unique_ptr<Plan> plan_or_widen(const Problem& problem, const Buffers& buffers, Device* device,
                                    const MakePlan& make) {
  if (problem.domain == Domain::complex) {
    return make(problem, buffers);
  }
  // A last axis of length 1 has no spectrum to halve.
  if (problem.axes.back().length > 1) {
    try {
      return make(problem, buffers);
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): the other way follows
    }
  }
  return std::make_unique<WidenedPlan>(problem, buffers, device, make);
}

}  // namespace fftarena::fft::decomposed
