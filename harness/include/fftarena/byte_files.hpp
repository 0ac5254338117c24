#pragma once

// Whole files of bytes. A file that is written appears under its name only once it is complete.

#include <filesystem>
#include <span>

#include <fftarena/npy.hpp>

namespace fftarena {

/// Reads a file or a pipe to its end. If that fails, or if there are more than `max_bytes`, it
/// throws the UsageError "cannot read SUBJECT: CAUSE".
std::string read_raw_bytes(const std::filesystem::path& path, Size max_bytes,
                           const std::string& subject);

void write_raw_bytes(const std::filesystem::path& path, std::span<const std::byte> bytes);

/// As a .npy file of uint8, in C order.
void write_npy_bytes(const std::filesystem::path& path, const Shape& shape,
                     std::span<const std::byte> bytes);

}  // namespace fftarena
