#pragma once

// Files in the format of Ethereum's test vectors for cells.

#include <optional>

#include "suites/fk20/batch.hpp"

namespace fftarena::fk20 {

/// One whose input is well formed.
struct VectorFile {
  std::string path;
  Operation operation = Operation::blobs;
  /// For `blobs`, and for `recover` as the reference recovers it.
  std::vector<std::uint8_t> blob = {};
  /// For `verify`. `recover` has only its cells and their indices.
  Batch batch = {};

  /// If it has an output: `holds` for `verify`, and else the cells and proofs.
  std::optional<bool> holds = {};
  std::optional<Batch> output = {};
};

/// By its name.
bool is_vector_file(const std::string& path);

/// Throws UsageError, with the place, if the input is invalid, or if the output says that it is.
VectorFile read_vectors(const std::string& path);

/// A file for `verify`. A malformed batch neither holds nor fails.
std::string vector_text(const Batch& batch, std::optional<bool> holds);

}  // namespace fftarena::fk20
