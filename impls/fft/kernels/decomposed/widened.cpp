#include "impls/fft/kernels/decomposed/widened.hpp"

#include <complex>

#include "impls/fft/kernels/strides.hpp"

namespace fftarena::kernels::fft::decomposed {
namespace {

Request as_complex(Request request) {
  const Transform real = request.transform;
  request.transform = {packed(real.lengths()), {}, real.precision, real.sign};
  if (real.members() > 1) {
    request.transform.batch.push_back({real.members(), real.points(), real.points()});
  }
  return request;
}

class WidenedPlan final : public Plan {
 public:
  WidenedPlan(const Request& request, Context& context, const AllocateOnHost& allocate,
              const MakePlan& make)
      : Plan(request.transform, context),
        bytes_(as_complex(request).transform.input().span_bytes()),
        input_(allocate(bytes_)),
        output_(allocate(bytes_)),
        plan_(make(as_complex(request))) {}

  void execute(const void* input, void* output) override {
    with_real_type(transform().precision, [&]<class Real>(Real) {
      context().synchronize();
      context().in_phase("widen", [&] { widen(static_cast<const Real*>(input)); });
      plan_->execute(input_.get(), output_.get());
      context().synchronize();
      context().in_phase("widen", [&] { narrow(static_cast<Real*>(output)); });
    });
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers all = plan_->metrics();
    all["widened"] = 1;
    return all;
  }

 private:
  /// Calls `visit(position, k, offsets)` for each element of the complex arrays. k is its index on
  /// the last axis, and the offsets are its places in the problem's own.
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    constexpr Size piece = 4096;
    const Axis last = transform().axes.back();
    std::vector<Axis> rows = transform().batch;
    rows.insert(rows.end(), transform().axes.begin(), transform().axes.end() - 1);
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
  void widen(const Real* from) const {
    auto* to = reinterpret_cast<std::complex<Real>*>(input_.get());
    const Size n = transform().axes.back().length;
    for_each_element(
        [&, is_forward = transform().is_real_to_complex()](Size i, Size k, Offsets at) {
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
  void narrow(Real* to) const {
    const auto* from = reinterpret_cast<const std::complex<Real>*>(output_.get());
    const Size n = transform().axes.back().length;
    for_each_element(
        [&, is_forward = transform().is_real_to_complex()](Size i, Size k, Offsets at) {
          if (!is_forward) {
            to[at.out] = from[i].real();
          } else if (2 * k <= n) {
            to[2 * at.out] = from[i].real();
            to[2 * at.out + 1] = from[i].imag();
          }
        });
  }

  Size bytes_;
  HostArray input_;
  HostArray output_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace

std::unique_ptr<Plan> plan_or_widen(const Request& request, Context& context,
                                    const AllocateOnHost& allocate, const MakePlan& make) {
  if (!request.transform.is_real) {
    return make(request);
  }
  // A last axis of length 1 has no spectrum to halve.
  if (request.transform.axes.back().length > 1) {
    try {
      return make(request);
    } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): the other way follows
    }
  }
  return std::make_unique<WidenedPlan>(request, context, allocate, make);
}

}  // namespace fftarena::kernels::fft::decomposed
