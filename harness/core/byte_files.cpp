#include <fftarena/byte_files.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include <fftarena/errors.hpp>

#include "harness/core/npy_header.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

void write_with_header(const std::filesystem::path& path, const std::string& header,
                       std::span<const std::byte> bytes) {
  write_whole_file(path, [&](const Descriptor& file) {
    file.write(header, path.string());
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, path.string());
  });
}

}  // namespace

std::string read_raw_bytes(const std::filesystem::path& path, Size max_bytes,
                           const std::string& subject) {
  const auto refusal = [&](const std::string& cause) {
    return UsageError("cannot read " + subject + ": " + cause);
  };
  const Descriptor source(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (source.get() < 0) {
    throw refusal(std::strerror(errno));
  }
  std::string bytes;
  std::array<char, 65536> piece{};
  while (const auto count = ::read(source.get(), piece.data(), piece.size())) {
    if (count < 0) {
      throw refusal(std::strerror(errno));
    }
    if (std::ssize(bytes) + count > max_bytes) {
      throw refusal("it is larger than " + format_bytes(max_bytes));
    }
    bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

void write_raw_bytes(const std::filesystem::path& path, std::span<const std::byte> bytes) {
  write_with_header(path, "", bytes);
}

void write_npy_bytes(const std::filesystem::path& path, const Shape& shape,
                     std::span<const std::byte> bytes) {
  write_with_header(path, format_npy_header("|u1", shape), bytes);
}

}  // namespace fftarena
