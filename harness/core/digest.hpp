#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <fftarena/random.hpp>

namespace fftarena {

/// A 64-bit hash, which is not cryptographic. Results store it, so it must never change.
class Digest {
 public:
  void add(std::string_view piece) {
    mix(piece.size());
    for (std::size_t i = 0; i < piece.size(); i += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, piece.data() + i, std::min(sizeof word, piece.size() - i));
      mix(word);
    }
  }

  /// Only a plain file is read, so that a pipe keeps its bytes.
  void add_file(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored)) {
      return;
    }
    std::ifstream file(path, std::ios::binary);
    std::string piece(std::size_t{1} << 20, '\0');
    while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      add(std::string_view(piece).substr(0, file.gcount()));
    }
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  void mix(std::uint64_t word) { state_ = CounterRandom(0, 0).bits(state_ ^ word); }

  std::uint64_t state_ = 0;
};

}  // namespace fftarena
