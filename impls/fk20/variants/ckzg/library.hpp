#pragma once

#include <cstdint>
#include <string>

namespace fftarena::fk20 {

/// The C functions in ckzg's Python package. A status of 0 is success.
struct CkzgLibrary {
  /// Throws with the cause if it is missing, or of a version whose interface is unknown.
  static const CkzgLibrary& get();

  std::string version;
  int (*load_setup)(void* settings, const std::uint8_t* g1_powers, std::uint64_t g1_bytes,
                    const std::uint8_t* lagrange, std::uint64_t lagrange_bytes,
                    const std::uint8_t* g2_powers, std::uint64_t g2_bytes,
                    std::uint64_t precompute);
  void (*free_setup)(void* settings);
  int (*compute)(void* cells, void* proofs, const void* blob, const void* settings);
  int (*recover)(void* all_cells, void* proofs, const std::uint64_t* cell_indices,
                 const void* cells, std::uint64_t count, const void* settings);
  int (*verify)(bool* holds, const void* commitments, const std::uint64_t* cell_indices,
                const void* cells, const void* proofs, std::uint64_t count, const void* settings);
};

}  // namespace fftarena::fk20
