#include "suites/lattice/judge.hpp"

#include <limits>
#include <numbers>

#include <fmt/format.h>

#include "reference/lattice/gratings.hpp"
#include "reference/lattice/phase.hpp"

namespace fftarena::lattice {
namespace {

struct Limits {
  double phase;
  double field;
  /// Beyond this many periods, the field's limit grows in proportion.
  double plain_periods;
  double max_periods;
  /// The accuracy to which the reference solves for the phases.
  double tolerance;
};

Limits limits_of(Precision precision) {
  return precision == Precision::f32 ? Limits{1e-5, 1e-4, 8, 1024, 1e-9}
                                     : Limits{1e-11, 1e-9, 16384, 16384, 1e-14};
}

/// Up to this slenderness, the reference's own rounding error is a few percent of the f64 limits.
constexpr double max_slenderness = 100;

/// The limit for the outputs of `finish`, each of which takes a few roundings.
template <class Real>
constexpr double finishing_error = 4 * std::numeric_limits<Real>::epsilon();

/// A field's error is measured against its range, but at least against this fraction of the sum of
/// |c|. A grid that samples the lattice once a period gives a nearly flat field, whose rounding
/// errors are as large as any other field's.
constexpr double flattest = 0.2;

bool is_on_face(Size i, const Lengths& n) {
  const auto at_end = [&](int axis, Size node) { return node == 0 || node == n[axis] - 1; };
  return at_end(2, i % n[2]) || at_end(1, i / n[2] % n[1]) || at_end(0, i / n[2] / n[1]);
}

/// Whether a node is solid if its v is as given; empty if that is within `margin` of a threshold.
std::optional<bool> is_solid(double v, const Problem& problem, double margin) {
  const double depth = problem.band - std::abs(v - problem.iso);
  return std::abs(depth) > margin ? std::optional(depth > 0) : std::nullopt;
}

std::string place_of(const Deviation& deviation, const Arrays& arrays, Arrays::Name name) {
  return format_index(unravel(deviation.position, arrays.shape(name)));
}

std::optional<std::string> excess(const char* subject, double error, const char* scale,
                                  double limit, const std::string& place) {
  if (std::isinf(error)) {
    return fmt::format("{} is not finite, or was not written, at {}", subject, place);
  }
  if (error > limit) {
    return fmt::format("{} is off by {:.2g} of its {} at {}, and the limit is {:.2g}", subject,
                       error, scale, place, limit);
  }
  return std::nullopt;
}

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

template <class Real>
std::optional<std::string> finishing_fault_as(const Problem& problem, const Arrays& arrays) {
  const Lengths fine = problem.fine_grid();
  const Real* s = arrays.values<Real>(Arrays::field);
  const Extremes own(s, node_count(fine));
  std::optional<std::string> fault;
  const auto check = [&](Arrays::Name name, const auto& expected_and_scale) {
    const Real* found = arrays.values<Real>(name);
    const Deviation deviation = scan(fault ? 0 : node_count(fine), [&](Size i) {
      const auto [expected, scale] = expected_and_scale(i);
      return (found[i] - expected) /
             (finishing_error<Real> * scale + std::numeric_limits<Real>::min());
    });
    if (deviation.largest > 1) {
      fault = fmt::format("the {} array has {} at {}, where its own field makes that {}",
                          Arrays::label(name), found[deviation.position],
                          place_of(deviation, arrays, name),
                          static_cast<Real>(expected_and_scale(deviation.position).first));
    }
  };
  const double low = problem.range[0];
  const double high = problem.range[1];
  check(Arrays::normalised, [&](Size i) { return std::pair(own.normalise(s[i]), 1.0); });
  check(Arrays::ranged, [&](Size i) {
    return std::pair(low + (high - low) * own.normalise(s[i]), std::abs(low) + std::abs(high));
  });
  check(Arrays::bordered, [&](Size i) {
    return is_on_face(i, fine) ? std::pair(0.0, 0.0) : std::pair(own.normalise(s[i]), 1.0);
  });
  const Real* fill = arrays.values<Real>(Arrays::fill);
  check(Arrays::filled, [&](Size i) {
    const double product = static_cast<double>(s[i]) * fill[i];
    return std::pair(product, std::abs(product));
  });
  if (fault) {
    return fault;
  }
  const auto* mask = arrays.values<std::uint8_t>(Arrays::mask);
  const Deviation wrong = scan(node_count(fine), [&](Size i) {
    const auto solid =
        is_on_face(i, fine) ? false : is_solid(own.normalise(s[i]), problem, finishing_error<Real>);
    return mask[i] == static_cast<int>(solid.value_or(mask[i] == 1)) ? 0.0 : 1.0;
  });
  if (wrong.largest > 0) {
    return fmt::format("the mask is wrong at {} nodes, first at {}, where it is {}",
                       wrong.sum_of_squares, place_of(wrong, arrays, Arrays::mask),
                       mask[wrong.position]);
  }
  return std::nullopt;
}

Data scaled_data(const Problem& problem, const Data& data, double factor,
                 std::shared_ptr<const Setup> setup) {
  Data result{std::move(setup), data.waves};
  for (double& value : result.waves) {
    value =
        problem.precision == Precision::f32 ? static_cast<float>(factor * value) : factor * value;
  }
  return result;
}

}  // namespace

std::optional<std::string> finishing_fault(const Problem& problem, const Arrays& arrays) {
  Verdict verdict{{}, with_real_type(problem.precision, [&]<class Real>(Real) {
                    return finishing_fault_as<Real>(problem, arrays);
                  })};
  verdict.add_stray_write(arrays.stray_write());
  return verdict.fault;
}

Judge::Answer::Answer(const Problem& problem, const Data& data) {
  namespace reference = reference::lattice;
  const Size count = problem.coarse_count();
  double wave = 0;
  for (int g = 0; g < 3; ++g) {
    reference::Wave components;
    for (int axis = 0; axis < 3; ++axis) {
      components[axis] = std::span(data.waves).subspan((3 * g + 2 - axis) * count, count);
      // A wave that is pure curl has a phase of 0, plus rounding errors in proportion to this step.
      const double step =
          Extremes(components[axis].data(), count).magnitude() * problem.spacing[axis];
      phase_scale = std::max(phase_scale, step);
    }
    reference::Phase phase = reference::least_squares_phase(
        {problem.grid, problem.spacing}, components, limits_of(problem.precision).tolerance);
    misfit += phase.misfit;
    wave += phase.wave;
    const Extremes extremes(phase.values.data(), count);
    phase_scale = std::max(phase_scale, extremes.magnitude());
    periods = std::max(periods, extremes.range() / (2 * std::numbers::pi));
    phases[g] = std::move(phase.values);
  }
  misfit = wave > 0 ? std::sqrt(misfit / wave) : 0;
  sum_field(problem, *data.setup);
}

Judge::Answer::Answer(const Problem& problem, const Answer& other, double factor,
                      const Setup& setup)
    : phases(other.phases),
      misfit(other.misfit),
      periods(std::abs(factor) * other.periods),
      phase_scale(std::max(min_phase, std::abs(factor) * other.phase_scale)) {
  for (std::vector<double>& phase : phases) {
    std::ranges::for_each(phase, [&](double& value) { value *= factor; });
  }
  sum_field(problem, setup);
}

void Judge::Answer::sum_field(const Problem& problem, const Setup& setup) {
  const auto harmonics =
      reference::lattice::cell_harmonics(setup.cell, problem.cell, problem.order);
  std::array<double, 3> largest{};
  std::ranges::transform(phases, largest.begin(), [](const std::vector<double>& phase) {
    return Extremes(phase.data(), std::ssize(phase)).magnitude();
  });
  for (int number = 0; number < problem.harmonics(); ++number) {
    double max_phase = 0;
    for (int g = 0, rest = number; g < 3; ++g, rest /= problem.side()) {
      max_phase += std::abs(rest % problem.side() - problem.order) * largest.at(g);
    }
    amplitude += std::abs(harmonics.coefficients[number]);
    curvature += std::abs(harmonics.coefficients[number]) * max_phase * max_phase;
  }
  field = reference::lattice::sum_gratings(harmonics, phases, problem.grid, problem.upsample);
}

Judge::Judge(const Problem& problem, Data data)
    : Judge(problem, Answer(problem, data), std::move(data)) {}

Judge::Judge(const Judge& other, double factor, const std::shared_ptr<const Setup>& setup)
    : Judge(other.problem_, Answer(other.problem_, other.answer_, factor, *setup),
            scaled_data(other.problem_, other.data_, factor, setup)) {}

Judge::Judge(const Problem& problem, Answer answer, Data&& data)
    : problem_(problem),
      data_(std::move(data)),
      answer_(std::move(answer)),
      extremes_(answer_.field.data(), problem.fine_count()),
      field_scale_(std::max(extremes_.range(), flattest * answer_.amplitude)) {
  const Limits limits = limits_of(problem.precision);
  field_limit_ = limits.field * std::max(1.0, answer_.periods / limits.plain_periods);
}

void Judge::write(int array, GuardedBuffer& buffer) const {
  if (array == Arrays::waves) {
    write_reals(problem_, buffer, [&](Size i) { return data_.waves[i]; });
  } else {
    write_reals(problem_, buffer, data_.setup->fill);
  }
}

Strings Judge::save(const std::filesystem::path& stem) const {
  return save_data(problem_, data_, stem);
}

Tolerance Judge::tolerance(int array, const VariantBase& /*variant*/) const {
  return {.absolute_max = array == Arrays::phases
                              ? limits_of(problem_.precision).phase * answer_.phase_scale
                              : field_limit_ * field_scale_};
}

void Judge::write_scaled_answer(double factor, int array, GuardedBuffer& buffer) const {
  const Size count = problem_.coarse_count();
  if (array == Arrays::phases) {
    write_reals(problem_, buffer,
                [&](Size i) { return factor * answer_.phases[i / count][i % count]; });
  } else if (factor == 1) {
    write_reals(problem_, buffer, [&](Size i) { return answer_.field[i]; });
  } else {
    const Answer scaled(problem_, answer_, factor, *data_.setup);
    write_reals(problem_, buffer, [&](Size i) { return scaled.field[i]; });
  }
}

double Judge::linear_stretch() const {
  // Linear interpolation over a length h is off by at most h^2 / 8 times the curvature.
  return std::min(0x1p-4, std::sqrt(2 * field_limit_ * field_scale_ / answer_.curvature));
}

/// Compares the mask with the reference's.
std::optional<std::string> Judge::mask_fault(const Arrays& arrays, Numbers& figures) const {
  const Lengths fine = problem_.fine_grid();
  const auto* mask = arrays.values<std::uint8_t>(Arrays::mask);
  const auto differences = [&](double margin) {
    return scan(node_count(fine), [&](Size i) {
      const auto solid = is_solid(extremes_.normalise(answer_.field[i]), problem_, margin);
      return solid && *solid != (mask[i] == 1) && !is_on_face(i, fine) ? 1.0 : 0.0;
    });
  };
  figures["mask_differences"] = differences(0).sum_of_squares;
  const Deviation wrong = differences(field_limit_ * field_scale_ / extremes_.range());
  if (wrong.largest > 0) {
    return fmt::format(
        "the mask differs from the reference's at {} nodes that are not near a threshold, first at "
        "{}",
        wrong.sum_of_squares, place_of(wrong, arrays, Arrays::mask));
  }
  return std::nullopt;
}

template <class Real>
Verdict Judge::judge_as(const Arrays& arrays) const {
  const Size coarse = problem_.coarse_count();
  const Real* phases = arrays.values<Real>(Arrays::phases);
  const Deviation phase = scan(3 * coarse, [&](Size i) {
    return (phases[i] - answer_.phases[i / coarse][i % coarse]) / answer_.phase_scale;
  });
  const double phase_limit = limits_of(problem_.precision).phase;

  const Real* s = arrays.values<Real>(Arrays::field);
  const Deviation field =
      scan(problem_.fine_count(), [&](Size i) { return (s[i] - answer_.field[i]) / field_scale_; });
  const double mean_square = field.sum_of_squares / static_cast<double>(problem_.fine_count());
  Verdict verdict{{.method = "full",
                   .l2 = if_finite(std::sqrt(mean_square)),
                   .l2_limit = field_limit_,
                   .max = if_finite(field.largest),
                   .max_limit = field_limit_,
                   .worst = unravel(field.position, arrays.shape(Arrays::field))},
                  excess("the phase", phase.largest, "largest value", phase_limit,
                         place_of(phase, arrays, Arrays::phases))};
  verdict.figures = {
      {"misfit", answer_.misfit}, {"periods", answer_.periods}, {"phase_limit", phase_limit}};
  if (std::isfinite(phase.largest)) {
    verdict.figures["phase_error"] = phase.largest;
  }
  auto& fault = verdict.fault;
  if (!fault) {
    fault = excess("the field", field.largest, "range", field_limit_,
                   place_of(field, arrays, Arrays::field));
  }
  if (!fault) {
    fault = arrays.changed_input(data_);
  }
  if (!fault) {
    fault = finishing_fault(problem_, arrays);
  }
  if (!fault) {
    fault = mask_fault(arrays, verdict.figures);
  }
  return verdict;
}

Verdict Judge::judge(HostArrays arrays, const VariantBase& /*variant*/) const {
  return with_real_type(problem_.precision,
                        [&]<class Real>(Real) { return judge_as<Real>({problem_, arrays}); });
}

Refusal precision_refusal(const Problem& problem, double periods) {
  if (const double most = limits_of(problem.precision).max_periods; periods > most) {
    return fmt::format(
        "the grid's diagonal is up to {:.5g} periods long, and {} holds the phases of {} at most",
        periods, to_string(problem.precision), most);
  }
  if (problem.precision == Precision::f64 && problem.slenderness() > max_slenderness) {
    return fmt::format(
        "the grid's slenderness is {:.0f}, and beyond {} the reference is too coarse to judge f64",
        problem.slenderness(), max_slenderness);
  }
  return std::nullopt;
}

Size host_bytes_needed(const Problem& problem) {
  // Three judges, one solve's workspace, and a set of arrays each for host and device variants.
  const Size judge = 12 * problem.coarse_count() + problem.fine_count() + node_count(problem.cell);
  return (3 * judge + 5 * problem.coarse_count()) * Size{sizeof(double)} +
         2 * problem.array_bytes();
}

}  // namespace fftarena::lattice
