#pragma once

#include <span>
#include <string>

#include <fftarena/fk20/problem.hpp>

#include "reference/fk20/points.hpp"

namespace fftarena::fk20 {

using CellBytes = std::array<std::uint8_t, blob::cell_bytes>;

/// The input of `verify`. All four lists have one length.
struct Batch {
  std::vector<CellBytes> cells;
  std::vector<reference::fk20::G1Bytes> commitments;
  std::vector<reference::fk20::G1Bytes> proofs;
  std::vector<std::uint64_t> cell_indices;

  [[nodiscard]] Size size() const { return std::ssize(cells); }

  /// In the order of a variant's input.
  [[nodiscard]] std::vector<std::span<const std::byte>> parts() const {
    return {std::as_bytes(std::span(cells)), std::as_bytes(std::span(commitments)),
            std::as_bytes(std::span(proofs)), std::as_bytes(std::span(cell_indices))};
  }

  void resize(Size count) {
    cells.resize(count);
    commitments.resize(count);
    proofs.resize(count);
    cell_indices.resize(count);
  }

  void copy_entry(Size from, Size to) {
    cells[to] = cells[from];
    commitments[to] = commitments[from];
    proofs[to] = proofs[from];
    cell_indices[to] = cell_indices[from];
  }
};

inline reference::fk20::Scalar::Bytes element_at(std::span<const std::uint8_t> bytes, Size i) {
  reference::fk20::Scalar::Bytes element;
  std::copy_n(&bytes[i * scalar_bytes], scalar_bytes, element.begin());
  return element;
}

inline blst_p1_affine point_of(const reference::fk20::G1Bytes& valid) {
  blst_p1_affine point{};
  blst_p1_uncompress(&point, valid.data());
  return point;
}

/// Of a cell or a blob.
inline reference::fk20::Scalars elements_of(std::span<const std::uint8_t> bytes) {
  reference::fk20::Scalars values(bytes.size() / scalar_bytes);
  for (Size i = 0; i < std::ssize(values); ++i) {
    values[i] = reference::fk20::Scalar::from_big_endian(element_at(bytes, i));
  }
  return values;
}

inline void write_elements(std::span<const reference::fk20::Scalar> values, std::uint8_t* to) {
  for (const auto& value : values) {
    to = std::ranges::copy(value.big_endian(), to).out;
  }
}

}  // namespace fftarena::fk20
