#include "suites/fk20/instance.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

constexpr std::array<const char*, hard_kinds> stage_kinds{"equal points among others",
                                                          "equal points", "all infinity",
                                                          "P, -P and infinity", "P and -P in turn"};
constexpr std::array<const char*, hard_kinds> polynomial_kinds{
    "zeros", "X^cell", "X^(cell + 1)", "every coefficient r - 1", "the constant r - 1"};

class InstanceMaker {
 public:
  /// `problem` may have fewer rows than the scenario's.
  InstanceMaker(const Scenario& scenario, const Problem& problem, CounterRandom random,
                bool is_main, std::optional<Size> first_kind)
      : scenario_(scenario),
        problem_(problem),
        random_(random),
        is_main_(is_main),
        first_kind_(first_kind) {
    instance_.input.resize(problem.has_blobs() ? problem.rows * blob::bytes
                                               : problem.input_bytes());
    const auto& kinds = problem.operation == Operation::stage ? stage_kinds : polynomial_kinds;
    for (Size row = 0; first_kind && row < problem.rows; ++row) {
      instance_.row_kinds.push_back(kinds.at(kind_of(row)));
    }
  }

  Instance make() && {
    if (problem_.operation == Operation::stage) {
      make_stage();
    } else {
      make_proofs();
    }
    return std::move(instance_);
  }

 private:
  [[nodiscard]] Size kind_of(Size row) const {
    return (first_kind_.value_or(0) + row) % hard_kinds;
  }

  /// The logarithms of a row's points.
  [[nodiscard]] Scalars stage_row(Size row) const {
    Scalars values = random_row(random_, row, problem_.length);
    const Scalar k = values[0];
    const std::array<Scalar, 3> few{0, k, Scalar(0) - k};
    for (Size j = 0; j < problem_.length && first_kind_; ++j) {
      const Scalar& drawn = few.at(values[j].little_endian()[0] % 3);
      // A first butterfly joins two even positions, so even a lone row has additions that double.
      values[j] =
          std::array{j % 2 == 0 ? k : drawn, k, few[0], drawn, few.at(1 + j % 2)}.at(kind_of(row));
    }
    return values;
  }

  [[nodiscard]] Scalars polynomial(Size row) const {
    const Size count = problem_.coefficients();
    if (!first_kind_) {
      return random_row(random_, row, count);
    }
    const Size kind = kind_of(row);
    const Scalar largest = Scalar(0) - 1;
    Scalars values(count, kind == 3 ? largest : 0);
    if (kind == 1 || kind == 2) {
      values[std::min(problem_.cell + kind - 1, count - 1)] = 1;
    } else if (kind == 4) {
      values[0] = largest;
    }
    return values;
  }

  /// `logarithms` are as [row][position].
  void expect(const std::vector<Scalars>& logarithms) {
    instance_.points.resize(problem_.rows * problem_.length);
#pragma omp parallel for schedule(dynamic, 16)
    for (Size i = 0; i < std::ssize(instance_.points); ++i) {
      instance_.points[i] =
          compress(times_generator(logarithms[i / problem_.length][i % problem_.length]));
    }
  }

  void make_stage() {
    const Stage stage(problem_.length, problem_.root);
    std::vector<Scalars> rows(problem_.rows);
    std::vector<Scalars> answers(problem_.rows);
#pragma omp parallel for
    for (Size row = 0; row < problem_.rows; ++row) {
      rows[row] = stage_row(row);
      answers[row] = stage(rows[row]);
    }
#pragma omp parallel for schedule(dynamic, 16)
    for (Size i = 0; i < problem_.rows * problem_.length; ++i) {
      // Equal points get unequal coordinates, as they would from earlier additions.
      const blst_p1 point = rescaled(times_generator(rows[i % problem_.rows][i / problem_.rows]),
                                     random_.bits(~static_cast<std::uint64_t>(i)) | 1);
      std::memcpy(&instance_.input[i * sizeof(point)], &point, sizeof(point));
    }
    expect(answers);
  }

  /// Writes a row's input and its extension, and returns its polynomial.
  Scalars make_blob(const BlobCode& code, Size row) {
    const bool is_given = is_main_ && !scenario_.blobs.empty();
    const Scalars given =
        is_given ? elements_of(std::span(scenario_.blobs).subspan(row * blob::bytes, blob::bytes))
                 : Scalars();
    Scalars coefficients = is_given ? code.polynomial(given) : polynomial(row);
    const Scalars cells = code.cells(coefficients);
    for (Size i = 0; i < blob::elements; ++i) {
      const Size offset = row * blob::bytes + i * scalar_bytes;
      std::ranges::copy((is_given ? given : cells)[i].big_endian(), &instance_.input[offset]);
      std::ranges::copy(cells[blob::elements + i].big_endian(), &instance_.extensions[offset]);
    }
    return coefficients;
  }

  /// Writes a row's input, and returns it.
  Scalars make_coefficients(Size row) {
    Scalars coefficients = polynomial(row);
    auto* to = &instance_.input[row * problem_.coefficients() * scalar_bytes];
    for (const Scalar& coefficient : coefficients) {
      to = std::ranges::copy(coefficient.little_endian(), to).out;
    }
    return coefficients;
  }

  void make_proofs() {
    const bool has_blobs = problem_.has_blobs();
    const auto code = has_blobs ? std::make_unique<BlobCode>() : nullptr;
    const Cosets cosets(problem_.coefficients(), problem_.cell, problem_.root);
    const std::optional<Scalar>& secret = scenario_.setup->secret;
    instance_.extensions.resize(has_blobs ? instance_.input.size() : 0);
    // The proofs' logarithms if the secret is known, and else the polynomials.
    std::vector<Scalars> rows(problem_.rows);
#pragma omp parallel for
    for (Size row = 0; row < problem_.rows; ++row) {
      rows[row] = has_blobs ? make_blob(*code, row) : make_coefficients(row);
      if (secret) {
        rows[row] = cosets.quotients(rows[row], *secret);
        if (has_blobs) {
          reverse_bits<Scalar>(rows[row]);
        }
      }
    }
    if (secret) {
      expect(rows);
    } else {
      instance_.polynomials = std::move(rows);
    }
  }

  const Scenario& scenario_;
  const Problem& problem_;
  CounterRandom random_;
  bool is_main_;
  std::optional<Size> first_kind_;
  Instance instance_;
};

/// `values` is [groups][few][width]. It becomes [groups][rows][width], by repeating the rows.
template <class Value>
void repeat_rows(std::vector<Value>& values, Size groups, Size few, Size rows) {
  const Size width = std::ssize(values) / groups / few;
  std::vector<Value> all(groups * rows * width);
  for (Size i = 0; i < groups * rows; ++i) {
    std::copy_n(values.begin() + (i / rows * few + i % rows % few) * width, width,
                all.begin() + i * width);
  }
  values = std::move(all);
}

}  // namespace

Scalars random_row(CounterRandom random, Size row, Size length) {
  Scalars values(length);
  for (Size i = 0; i < length; ++i) {
    const Size counter = 4 * (row * length + i);
    values[i] = Scalar::from_big_endian(std::bit_cast<Scalar::Bytes>(
        std::array{random.bits(counter), random.bits(counter + 1), random.bits(counter + 2),
                   random.bits(counter + 3)}));
  }
  return values;
}

Instance make_instance(const Scenario& scenario, std::uint64_t seed, Input input) {
  const CounterRandom random(seed, static_cast<std::uint64_t>(input));
  return InstanceMaker(scenario, scenario.problem, random, input == Input::main, {}).make();
}

Instance make_hard_instance(const Scenario& scenario, std::uint64_t seed, Size first_kind) {
  const Problem& problem = scenario.problem;
  Problem few = problem;
  few.rows = std::min(problem.rows, hard_kinds);
  Instance instance = InstanceMaker(scenario, few, {seed, 2}, false, first_kind).make();
  repeat_rows(instance.input, problem.operation == Operation::stage ? problem.length : 1, few.rows,
              problem.rows);
  repeat_rows(instance.points, 1, few.rows, problem.rows);
  repeat_rows(instance.polynomials, 1, few.rows, problem.rows);
  repeat_rows(instance.extensions, 1, few.rows, problem.rows);
  return instance;
}

}  // namespace fftarena::fk20
