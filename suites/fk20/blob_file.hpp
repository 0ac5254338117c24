#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fftarena::fk20 {

/// One blob or many, from raw bytes or hex, with every element checked. Throws UsageError.
std::vector<std::uint8_t> read_blobs(const std::string& path);

}  // namespace fftarena::fk20
