#include <fftarena/byte_files.hpp>

#include "harness/core/npy_header.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

void write(const std::filesystem::path& path, const std::string& header,
           std::span<const std::byte> bytes) {
  write_whole_file(path, [&](const Descriptor& file) {
    file.write(header, path.string());
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, path.string());
  });
}

}  // namespace

void write_raw_bytes(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  write(path, "", bytes);
}

void write_npy_bytes(const std::filesystem::path& path, const Shape& shape,
                     std::span<const std::byte> bytes) {
  write(path, format_npy_header("|u1", shape), bytes);
}

}  // namespace fftarena
