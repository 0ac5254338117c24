#include "suites/fk20/judge.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>

namespace fftarena::fk20 {
namespace {

using namespace reference::fk20;

/// The byte offset in the output of a point whose index is [row][position].
Size offset_of(const Problem& problem, Size point) {
  const Size row = point / problem.length;
  const Size position = point % problem.length;
  return problem.has_blobs()
             ? row * blob::output_bytes + 2 * blob::bytes + position * compressed_bytes
             : (position * problem.rows + row) * Size{sizeof(Point)};
}

template <class Value>
Value read(const GuardedBuffer& output, Size offset) {
  Value value;
  std::memcpy(&value, output.data() + offset, sizeof(value));
  return value;
}

bool is_written(const GuardedBuffer& output, Size offset, Size bytes) {
  return output.first_touched(offset, offset + bytes).has_value();
}

}  // namespace

Size host_bytes_needed(const Problem& problem) {
  return 7 * (problem.input_bytes() + problem.output_bytes()) + 512 * problem.coefficients();
}

void write_parts(const Parts& parts, GuardedBuffer& input) {
  std::byte* to = input.data();
  for (const auto part : parts) {
    parallel_copy(to, part.data(), std::ssize(part));
    to += part.size();
  }
}

std::optional<std::string> input_change(const Parts& parts, const GuardedBuffer& input) {
  const std::byte* found = input.data();
  for (const auto part : parts) {
    if (!part.empty() && std::memcmp(part.data(), found, part.size()) != 0) {
      return fmt::format("it changed byte {} of the input",
                         std::mismatch(part.begin(), part.end(), found).second - input.data());
    }
    found += part.size();
  }
  return std::nullopt;
}

std::vector<G1Bytes> compressed_points(const Problem& problem, const GuardedBuffer& output) {
  std::vector<G1Bytes> points(problem.rows * problem.length);
#pragma omp parallel for if (points.size() > 256)
  for (Size i = 0; i < std::ssize(points); ++i) {
    if (problem.has_blobs()) {
      points[i] = read<G1Bytes>(output, offset_of(problem, i));
    } else if (const auto point = read<blst_p1>(output, offset_of(problem, i));
               coordinate_fault(point) == nullptr) {
      points[i] = compress(point);
    }
  }
  return points;
}

std::optional<Judge::Fault> Judge::wrong_cell(const GuardedBuffer& output) const {
  for (Size half = 0; half < 2 * problem_.rows; ++half) {
    const Size row = half / 2;
    const Size start = half % 2 * blob::bytes;
    const auto* found =
        reinterpret_cast<const std::uint8_t*>(output.data()) + row * blob::output_bytes + start;
    const auto* expected =
        &(start == 0 ? instance_.input : instance_.extensions)[row * blob::bytes];
    if (std::memcmp(found, expected, blob::bytes) != 0) {
      const Size byte = start + (std::mismatch(found, found + blob::bytes, expected).first - found);
      const Size element = byte / scalar_bytes;
      const Size offset = element * scalar_bytes;
      return Fault{{row, offset},
                   fmt::format("element {} of cell {} of blob {} {}", element % blob::cell,
                               element / blob::cell, row,
                               is_written(output, row * blob::output_bytes + offset, scalar_bytes)
                                   ? "is wrong"
                                   : "was never written")};
    }
  }
  return std::nullopt;
}

std::optional<Size> Judge::check_by_pairings(const std::vector<G1Bytes>& found) const {
  // A blob's proofs are in the bit-reversed order of their cosets.
  const auto reordered = [&](Size i) {
    const Size position = i % problem_.length;
    return problem_.has_blobs() ? i - position + bit_reversed(position, problem_.length) : i;
  };
  std::vector<blst_p1_affine> proofs(found.size());
  Size first = std::ssize(found);
#pragma omp parallel for reduction(min : first)
  for (Size i = 0; i < std::ssize(found); ++i) {
    if (decompress(found[i], proofs[reordered(i)]) != nullptr) {
      first = std::min(first, i);
    }
  }
  if (first < std::ssize(found)) {
    return first;
  }
  const auto wrong = first_wrong_proof(
      scenario_.setup->powers, Cosets(problem_.coefficients(), problem_.cell, problem_.root),
      instance_.polynomials, proofs, seed_);
  return wrong ? std::optional(reordered(*wrong)) : std::nullopt;
}

std::optional<Size> Judge::first_wrong_point(const std::vector<G1Bytes>& found) const {
  if (instance_.points.empty()) {
    if (const auto wrong = check_by_pairings(found)) {
      return wrong;
    }
    // The answer is unique, so later outputs need only be the same.
    instance_.points = found;
  }
  const auto wrong = std::ranges::mismatch(found, instance_.points).in1;
  return wrong != found.end() ? std::optional(wrong - found.begin()) : std::nullopt;
}

Judge::Fault Judge::describe_point(const GuardedBuffer& output, const G1Bytes& found,
                                   Size point) const {
  const bool blobs = problem_.has_blobs();
  const Size offset = offset_of(problem_, point);
  const char* fault = blobs ? nullptr : coordinate_fault(read<blst_p1>(output, offset));
  if (!is_written(output, offset, blobs ? compressed_bytes : Size{sizeof(Point)})) {
    fault = "was never written";
  } else if (blst_p1_affine affine; fault == nullptr) {
    fault = decompress(found, affine);
  }
  const Size row = point / problem_.length;
  const Size position = point % problem_.length;
  return {
      {row, blobs ? offset % blob::output_bytes : position},
      fmt::format("{} {} of {} {} {}", problem_.operation == Operation::stage ? "point" : "proof",
                  position, blobs ? "blob" : "row", row,
                  fault != nullptr ? fault : "is another point of the group")};
}

Parts Judge::input_parts() const {
  const auto input = std::as_bytes(std::span(instance_.input));
  if (problem_.operation != Operation::recover) {
    return {input};
  }
  const std::array halves{input, std::as_bytes(std::span(instance_.extensions))};
  const std::vector<std::uint64_t> indices = problem_.cell_indices();
  Parts cells;
  for (Size row = 0; row < problem_.rows; ++row) {
    for (const std::uint64_t index : indices) {
      const Size start = static_cast<Size>(index) * blob::cell_bytes;
      cells.push_back(halves.at(start / blob::bytes)
                          .subspan(row * blob::bytes + start % blob::bytes, blob::cell_bytes));
    }
  }
  return cells;
}

void Judge::write(int /*array*/, GuardedBuffer& buffer) const {
  write_parts(input_parts(), buffer);
}

Strings Judge::save(const std::filesystem::path& stem) const {
  const auto bytes = std::as_bytes(std::span(instance_.input));
  Strings files{{"array", stem.string() + ".npy"}};
  write_npy_bytes(files.at("array"),
                  problem_.operation == Operation::stage
                      ? Shape{problem_.length, problem_.rows, sizeof(Point)}
                      : Shape{problem_.rows, problem_.coefficients(), scalar_bytes},
                  bytes);
  if (problem_.has_blobs()) {
    write_raw_bytes(files["blobs"] = stem.string() + ".bin", bytes);
  }
  return files;
}

Verdict Judge::judge(HostArrays arrays, const VariantBase& /*variant*/) const {
  const GuardedBuffer& output = arrays.back();
  Verdict verdict;
  if (problem_.operation == Operation::stage) {
    verdict.accuracy.method = "known logarithms";
  } else {
    verdict.accuracy.method =
        scenario_.setup->secret ? "known secret (insecure setup)" : "pairings";
  }
  std::optional<Fault> fault = problem_.has_blobs() ? wrong_cell(output) : std::nullopt;
  if (!fault) {
    const auto found = compressed_points(problem_, output);
    if (const auto wrong = first_wrong_point(found)) {
      fault = describe_point(output, found[*wrong], *wrong);
    }
  }
  if (fault) {
    verdict.accuracy.worst = fault->place;
    verdict.fault = fault->text;
    if (const auto& kinds = instance_.row_kinds; !kinds.empty()) {
      *verdict.fault += fmt::format(" (its input is {})", kinds[fault->place[0] % kinds.size()]);
    }
    return verdict;
  }
  verdict.fault = input_change(input_parts(), arrays.front());
  return verdict;
}

}  // namespace fftarena::fk20
