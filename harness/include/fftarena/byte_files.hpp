#pragma once

// Outputs that are bytes. A file appears only once it is complete.

#include <filesystem>
#include <span>

#include <fftarena/npy.hpp>

namespace fftarena {

void write_raw_bytes(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// As a .npy file of uint8, in C order.
void write_npy_bytes(const std::filesystem::path& path, const Shape& shape,
                     std::span<const std::byte> bytes);

}  // namespace fftarena
