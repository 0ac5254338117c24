#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/text.hpp>

#include "harness/tests/fuzz/suite_targets.hpp"
#include "reference/fk20/points.hpp"
#include "suites/fk20/blob_file.hpp"
#include "suites/fk20/setup.hpp"
#include "suites/fk20/vector_file.hpp"

namespace fftarena::fuzz {
namespace {

/// Any points will do in the place of the Lagrange points.
Texts setup_seeds() {
  using namespace reference::fk20;
  const auto block = [](Size count, const auto& multiply) {
    std::string lines;
    for (const Scalar& power : powers(5, count)) {
      lines += fmt::format("{:02x}\n", fmt::join(compress(multiply(power)), ""));
    }
    return lines;
  };
  const auto setup = [&](Size g1, Size g2) {
    return fmt::format("{0}\n{1}\n{2}0x{3}{2}", g1, g2, block(g1, times_generator),
                       block(g2, times_g2_generator));
  };
  const auto list = [&](const auto& multiply) {
    return fmt::format(R"(["0x{}"])", fmt::join(split(trim(block(2, multiply)), '\n'), R"(", ")"));
  };
  return {setup(2, 3), "\xef\xbb\xbf" + setup(4, 2),
          fmt::format(R"({{"g1_monomial": {0}, "g1_lagrange": {0}, "g2_monomial": {1}}})",
                      list(times_generator), list(times_g2_generator))};
}

void run_setup(std::string_view input) {
  const fk20::KnownSetup setup = fk20::parse_setup(scratch_file("setup.txt", input));
  require(setup.powers.g1.size() >= 2 && setup.powers.g2.size() >= 2, "a setup has its secret");
}

/// A blob is too long to mutate well, so the parts are a start, a piece, its count, and an end.
Texts blob_seeds() {
  using namespace std::string_literals;
  const std::string element = "0123456789abcdefABCDEF" + std::string(42, '0');
  return {joined_parts({"", "\0a piece of 31 bytes of raw text"s, "4096"}),
          joined_parts({"0x", element, "4096", "\r\n"}),
          joined_parts({"[", "\"0x" + element + "\",\n", "4096", "]"}),
          joined_parts({"\xff\xfe", "1\0"s, "262144", "\n\0"s})};
}

void run_blobs(std::string_view input) {
  const Texts parts = parts_of(input, 4);
  std::string contents = parts[0];
  for (Size count = parts[1].empty() ? 0 : parse_size(parts[2]);
       count > 0 && std::ssize(contents) < 5 * fk20::blob::bytes; --count) {
    contents += parts[1];
  }
  const Size bytes = std::ssize(fk20::read_blobs(scratch_file("blobs", contents + parts[3])));
  require(bytes > 0 && bytes % fk20::blob::bytes == 0, "a file holds whole blobs");
}

Texts vector_seeds() {
  fk20::Batch batch;
  batch.resize(1);
  batch.commitments[0] = batch.proofs[0] = {0xc0};
  return {fk20::vector_text(batch, true), fk20::vector_text({}, false),
          "{input: {cells: &none [], cell_indices: *none, commitments: [], proofs: []}}"};
}

void run_vectors(std::string_view input) {
  const fk20::Batch batch = fk20::read_vectors(scratch_file("vectors.yaml", input)).batch;
  require(batch.cell_indices.size() == batch.cells.size(), "each cell has an index");
}

const Registration fk20_vectors("fk20-vectors", {vector_seeds, run_vectors, 500});
const Registration fk20_cases("fk20-cases", case_target("fk20", {"coefficients=2^8,cell=4,rows=1k",
                                                                 "op=recover,count=1k,missing=odd",
                                                                 "count=1k,columns=8"}));
const Registration fk20_setup("fk20-setup", {setup_seeds, run_setup, 500});
const Registration fk20_blobs("fk20-blobs", {blob_seeds, run_blobs, 100});

}  // namespace
}  // namespace fftarena::fuzz
