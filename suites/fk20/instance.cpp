#include "suites/fk20/instance.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fftarena/random.hpp>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

class InstanceMaker {
 public:
  InstanceMaker(const Scenario& scenario, std::uint64_t seed, Input input)
      : scenario_(scenario),
        problem_(scenario.problem),
        random_(seed, static_cast<std::uint64_t>(input)),
        is_main_(input == Input::main) {
    instance_.input.resize(problem_.input_bytes());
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
  [[nodiscard]] Scalars random_row(Size row, Size length) const {
    Scalars values(length);
    for (Size i = 0; i < length; ++i) {
      const Size counter = 4 * (row * length + i);
      values[i] = Scalar::from_big_endian(std::bit_cast<Scalar::Bytes>(
          std::array{random_.bits(counter), random_.bits(counter + 1), random_.bits(counter + 2),
                     random_.bits(counter + 3)}));
    }
    return values;
  }

  /// The logarithms of a row's points.
  [[nodiscard]] Scalars stage_row(Size row) const {
    Scalars values = random_row(row, problem_.length);
    const Scalar k = values[0];
    const std::array<Scalar, 3> few{0, k, Scalar(0) - k};
    for (Size j = 0; j < problem_.length && !is_main_ && row < 5; ++j) {
      const Scalar& drawn = few.at(values[j].little_endian()[0] % 3);
      // A first butterfly joins two even positions, so even a lone row has additions that double.
      values[j] = std::array{j % 2 == 0 ? k : drawn, k, few[0], drawn, few.at(1 + j % 2)}.at(row);
    }
    return values;
  }

  [[nodiscard]] Scalars polynomial(Size row) const {
    const Size count = problem_.coefficients();
    if (is_main_ || row == 0 || row > 4) {
      return random_row(row, count);
    }
    // 0, X^cell, X^(cell + 1), and every coefficient r - 1.
    Scalars values(count, row == 4 ? Scalar(0) - 1 : 0);
    if (row == 2 || row == 3) {
      values[std::min(problem_.cell + row - 2, count - 1)] = 1;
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
    Scalars given(blob::elements);
    for (Size i = 0; i < blob::elements && is_given; ++i) {
      Scalar::Bytes bytes;
      std::copy_n(&scenario_.blobs[row * blob::bytes + i * scalar_bytes], scalar_bytes,
                  bytes.data());
      given[i] = Scalar::from_big_endian(bytes);
    }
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
    const bool has_blobs = problem_.operation == Operation::blobs;
    const auto code = has_blobs ? std::make_unique<BlobCode>() : nullptr;
    const Cosets cosets(problem_.coefficients(), problem_.cell, problem_.root);
    const std::optional<Scalar>& secret = scenario_.setup->secret;
    instance_.extensions.resize(has_blobs ? problem_.input_bytes() : 0);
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
  Instance instance_;
};

}  // namespace

Instance make_instance(const Scenario& scenario, std::uint64_t seed, Input input) {
  return InstanceMaker(scenario, seed, input).make();
}

}  // namespace fftarena::fk20
