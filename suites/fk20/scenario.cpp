#include "suites/fk20/scenario.hpp"

#include <set>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/notation.hpp>

#include "suites/fk20/blob_file.hpp"
#include "suites/fk20/vector_check.hpp"

namespace fftarena::fk20 {
namespace {

/// In the order of their enumeration.
const std::vector<std::string_view> operations{"stage", "proofs", "blobs", "recover", "verify"};

/// Which cells `recover` lacks. `file` stands for those that a file of vectors lacks.
enum class Missing : std::uint8_t { scattered, first, last, odd, one, none, file };
const std::vector<std::string_view> patterns{"scattered", "first", "last", "odd",
                                             "one",       "none",  "file"};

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
  std::optional<Missing> missing;
  std::optional<Size> columns;
  /// Those of a file for `verify`.
  std::optional<Size> cells;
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
             {"count", [&](Text v) { n.count = parse_count(v, 1, row_bits); }},
             {"missing", [&](Text v) { n.missing = parse_choice<Missing>(v, patterns); }},
             {"columns", [&](Text v) { n.columns = parse_count(v, 1, 7); }},
             {"cells", [&](Text v) { n.cells = parse_count(v, 0, row_bits); }}});
  return n;
}

Operation operation_of(const Notation& n) {
  if (n.operation) {
    return *n.operation;
  }
  if (n.missing) {
    return Operation::recover;
  }
  if (n.columns || n.cells) {
    return Operation::verify;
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

void check_keys(const Notation& n, Operation operation) {
  const bool has_sizes = n.length || n.coefficients || n.cell || n.rows || n.root;
  const bool has_batch = n.columns || n.cells;
  const bool has_blobs = n.count || n.missing || has_batch;
  const std::array<std::pair<bool, const char*>, 5> rules{
      {{n.coefficients || n.cell || has_blobs, "length, rows and root"},
       {n.length || has_blobs, "coefficients, cell, rows and root"},
       {has_sizes || n.missing || has_batch, "count"},
       {has_sizes || has_batch, "count and missing"},
       {has_sizes || n.missing, "count and columns"}}};
  const auto number = static_cast<std::size_t>(operation);
  if (const auto [is_broken, keys] = rules.at(number); is_broken) {
    throw UsageError(fmt::format("op={} takes only {}", operations.at(number), keys));
  }
}

/// A cell's place in an order with no pattern that an FFT could use. It is the same in every run.
Size scattered_place(Size index) {
  return index * (6 * index + 37) % blob::proofs;
}

bool is_missing(Missing pattern, Size index) {
  constexpr Size half = blob::proofs / 2;
  const Size place = scattered_place(index);
  return std::array{place < half, index < half, index >= half, index % 2 != 0,
                    place == 0,   false,        true}
      .at(static_cast<std::size_t>(pattern));
}

Problem problem_of(const Notation& n) {
  Problem problem{.operation = operation_of(n),
                  .length = n.length.value_or(blob::proofs),
                  .rows = n.rows.value_or(n.count.value_or(1)),
                  .root = n.root.value_or(blob::root)};
  check_keys(n, problem.operation);
  if (problem.operation == Operation::stage) {
    return problem;
  }
  for (Size index = 0; index < blob::proofs; ++index) {
    if (problem.operation == Operation::recover) {
      problem.has_cell.at(index) = !is_missing(n.missing.value_or(Missing::scattered), index);
    } else if (problem.operation == Operation::verify) {
      problem.has_cell.at(index) = scattered_place(index) < n.columns.value_or(blob::proofs);
      problem.batch_cells += problem.has_cell.at(index) ? problem.rows : 0;
    }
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

std::string key_of(const Problem& problem, const Notation& n) {
  switch (problem.operation) {
    case Operation::stage:
      return fmt::format("op=stage,length={},rows={},root={}", problem.length, problem.rows,
                         problem.root);
    case Operation::proofs:
      return fmt::format("op=proofs,coefficients={},cell={},rows={},root={}",
                         problem.coefficients(), problem.cell, problem.rows, problem.root);
    case Operation::recover:
      return fmt::format(
          "op=recover,count={},missing={}", problem.rows,
          patterns.at(static_cast<std::size_t>(n.missing.value_or(Missing::scattered))));
    case Operation::verify:
      return n.cells ? fmt::format("op=verify,cells={}", *n.cells)
                     : fmt::format("op=verify,count={},columns={}", problem.rows,
                                   n.columns.value_or(blob::proofs));
    default:
      return fmt::format("op=blobs,count={}", problem.rows);
  }
}

void take_blobs(const std::string& path, const Notation& n, Scenario& scenario) {
  Problem& problem = scenario.problem;
  if (problem.operation != Operation::blobs && problem.operation != Operation::recover) {
    throw UsageError("only op=blobs and op=recover take a file of blobs");
  }
  scenario.blobs = read_blobs(path);
  problem.rows = std::ssize(scenario.blobs) / blob::bytes;
  if (n.count.value_or(problem.rows) != problem.rows) {
    throw UsageError(fmt::format("the count of blobs in {} is {}", path, problem.rows));
  }
}

/// The file decides the case, and completes `n`. What `n` said already must agree with it.
Scenario scenario_of(const VectorFile& file, Notation& n) {
  Notation own;
  own.operation = file.operation;
  if (file.operation == Operation::recover) {
    own.missing = Missing::file;
  } else if (file.operation == Operation::verify) {
    own.cells = file.batch.size();
  }
  Scenario scenario{.problem = problem_of(own), .blobs = file.blob};
  Problem& problem = scenario.problem;
  check_keys(n, n.operation.value_or(file.operation));
  const auto differs = [](const auto& typed, const auto& given) { return typed && typed != given; };
  if (differs(n.operation, own.operation) || differs(n.missing, own.missing) ||
      differs(n.cells, own.cells) || n.columns || (n.count && (n.count != 1 || own.cells))) {
    throw UsageError(fmt::format("the case of {} is {}", file.path, key_of(problem, own)));
  }
  n = own;
  problem.has_cell = {};
  for (const std::uint64_t index : file.batch.cell_indices) {
    problem.has_cell.at(index) = true;
  }
  if (file.operation == Operation::verify) {
    const auto& commitments = file.batch.commitments;
    problem.rows = std::max<Size>(1, std::ssize(std::set(commitments.begin(), commitments.end())));
    problem.batch_cells = file.batch.size();
    scenario.batch = file.batch;
  }
  return scenario;
}

}  // namespace

Scenario read_scenario(const std::string& text, const Strings& inputs) {
  Notation notation = parse_notation(text);
  const auto data = inputs.find("blobs");
  std::optional<VectorFile> vectors;
  if (data != inputs.end() && is_vector_file(data->second)) {
    vectors = read_vectors(data->second);
  } else if (notation.cells || notation.missing == Missing::file) {
    throw UsageError("cells and missing=file describe a YAML file, and --input gives none");
  }
  Scenario scenario = vectors ? scenario_of(*vectors, notation) : Scenario{problem_of(notation)};
  if (data != inputs.end() && !vectors) {
    take_blobs(data->second, notation, scenario);
  }
  const Problem& problem = scenario.problem;
  if (const auto file = inputs.find("setup"); file != inputs.end()) {
    if (problem.operation == Operation::stage) {
      throw UsageError("op=stage takes no setup");
    }
    scenario.setup = read_setup(file->second);
    check_setup_suits(scenario.setup->powers, problem, file->second);
  }
  if (vectors) {
    scenario.setup = scenario.setup ? scenario.setup : insecure_setup(problem);
    scenario.batch_holds = check_vectors(*vectors, *scenario.setup);
  }
  scenario.key = key_of(problem, notation);
  return scenario;
}

}  // namespace fftarena::fk20
