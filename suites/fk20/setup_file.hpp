#pragma once

// The two forms of Ethereum's trusted setup: c-kzg's text, and the consensus specification's JSON.

#include <cstdint>
#include <string>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena::fk20 {

inline constexpr Size max_powers = Size{1} << 20;

/// One of a setup's three runs of compressed points, which are not checked yet.
struct PointList {
  /// For messages, such as "G1 power".
  std::string noun;
  Size point_bytes;
  std::vector<std::uint8_t> bytes = {};
  /// For messages: the file, with the list's key if it is JSON, or else the line of each point.
  std::string source = {};
  std::vector<Size> lines = {};

  [[nodiscard]] Size count() const { return std::ssize(bytes) / point_bytes; }
  /// Throws UsageError.
  [[noreturn]] void fail(Size point, const std::string& fault) const;
};

struct SetupFile {
  PointList lagrange{"Lagrange point", 48};
  PointList g2{"G2 power", 96};
  PointList g1{"G1 power", 48};
};

/// Throws UsageError.
SetupFile read_setup_file(const std::string& path);

}  // namespace fftarena::fk20
