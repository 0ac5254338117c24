#include "suites/fk20/scenario.hpp"

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/notation.hpp>

#include "suites/fk20/blob_file.hpp"

namespace fftarena::fk20 {
namespace {

/// In the order of their enumeration.
const std::vector<std::string_view> operations{"stage", "proofs", "blobs"};

constexpr Size min_length = 4;
constexpr Size max_length = 4096;
constexpr int row_bits = 24;

/// What the text of a case says. Files and Ethereum's sizes supply the rest.
struct Notation {
  std::optional<Operation> operation;
  std::optional<Size> length;
  std::optional<Size> coefficients;
  std::optional<Size> cell;
  std::optional<Size> rows;
  std::optional<Size> count;
  std::optional<int> root;
};

Size parse_power(const std::string& text, Size min, Size max) {
  const double value = parse_number(text);
  for (Size power = min; power <= max; power *= 2) {
    if (value == static_cast<double>(power)) {
      return power;
    }
  }
  throw UsageError(fmt::format("it takes a power of two from {} to {}", min, max));
}

Notation parse_notation(const std::string& text) {
  using Text = const std::string&;
  Notation n;
  read_keys(text,
            {{"op", [&](Text v) { n.operation = parse_choice<Operation>(v, operations); }},
             {"length", [&](Text v) { n.length = parse_power(v, min_length, max_length); }},
             {"coefficients", [&](Text v) { n.coefficients = parse_power(v, 2, max_powers); }},
             {"cell", [&](Text v) { n.cell = parse_power(v, 1, max_powers / 2); }},
             {"rows", [&](Text v) { n.rows = parse_count(v, 1, row_bits); }},
             {"root", [&](Text v) { n.root = choice_number(v, {"5", "7"}) == 0 ? 5 : 7; }},
             {"count", [&](Text v) { n.count = parse_count(v, 1, row_bits); }}});
  return n;
}

Operation operation_of(const Notation& n) {
  if (n.operation) {
    return *n.operation;
  }
  if (n.length) {
    return Operation::stage;
  }
  if (n.coefficients || n.cell) {
    return Operation::proofs;
  }
  if (n.rows || n.root) {
    throw UsageError("it needs op=stage or op=proofs");
  }
  return Operation::blobs;
}

Problem problem_of(const Notation& n) {
  Problem problem{.operation = operation_of(n),
                  .length = n.length.value_or(blob::proofs),
                  .rows = n.rows.value_or(n.count.value_or(1)),
                  .root = n.root.value_or(blob::root)};
  if (problem.operation == Operation::stage) {
    if (n.coefficients || n.cell || n.count) {
      throw UsageError("op=stage takes only length, rows and root");
    }
    return problem;
  }
  if (problem.operation == Operation::proofs && (n.length || n.count)) {
    throw UsageError("op=proofs takes only coefficients, cell, rows and root");
  }
  if (problem.operation == Operation::blobs &&
      (n.length || n.coefficients || n.cell || n.rows || n.root)) {
    throw UsageError("op=blobs takes only count");
  }
  const Size coefficients = n.coefficients.value_or(blob::elements);
  problem.cell = n.cell.value_or(blob::cell);
  problem.length = 2 * coefficients / problem.cell;
  if (problem.length < min_length || problem.length > max_length) {
    throw UsageError(fmt::format("coefficients / cell must be from {} to {}, and is {} / {}",
                                 min_length / 2, max_length / 2, coefficients, problem.cell));
  }
  return problem;
}

void check_setup_suits(const reference::fk20::Powers& powers, const Problem& problem,
                       const std::string& file) {
  if (std::ssize(powers.g1) < problem.coefficients() || std::ssize(powers.g2) <= problem.cell) {
    throw UsageError(fmt::format("it needs {} powers in G1 and {} in G2, and {} has {} and {}",
                                 problem.coefficients(), problem.cell + 1, file, powers.g1.size(),
                                 powers.g2.size()));
  }
  if (has_secret_in(powers, {problem.coefficients(), problem.cell, problem.root})) {
    throw UsageError(
        fmt::format("the secret of {} is one of the points that are proved, so no pairing could "
                    "judge that proof",
                    file));
  }
}

}  // namespace

Scenario read_scenario(const std::string& text, const Strings& inputs) {
  const Notation notation = parse_notation(text);
  Scenario scenario{problem_of(notation), {}, {}};
  Problem& problem = scenario.problem;
  if (const auto file = inputs.find("blobs"); file != inputs.end()) {
    if (problem.operation != Operation::blobs) {
      throw UsageError("only op=blobs takes a file of blobs");
    }
    scenario.blobs = read_blobs(file->second);
    problem.rows = std::ssize(scenario.blobs) / blob::bytes;
    if (notation.count.value_or(problem.rows) != problem.rows) {
      throw UsageError(fmt::format("the count of blobs in {} is {}", file->second, problem.rows));
    }
  }
  if (const auto file = inputs.find("setup"); file != inputs.end()) {
    if (problem.operation == Operation::stage) {
      throw UsageError("op=stage takes no setup");
    }
    scenario.setup = read_setup(file->second);
    check_setup_suits(scenario.setup->powers, problem, file->second);
  }
  return scenario;
}

std::string to_string(const Problem& problem) {
  if (problem.operation == Operation::blobs) {
    return fmt::format("op=blobs,count={}", problem.rows);
  }
  const std::string sizes =
      problem.operation == Operation::stage
          ? fmt::format("op=stage,length={}", problem.length)
          : fmt::format("op=proofs,coefficients={},cell={}", problem.coefficients(), problem.cell);
  return fmt::format("{},rows={},root={}", sizes, problem.rows, problem.root);
}

}  // namespace fftarena::fk20
