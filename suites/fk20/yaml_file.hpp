#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <fftarena/sizes.hpp>

namespace fftarena::fk20 {

struct YamlNode {
  enum class Kind : std::uint8_t { scalar, list, map };

  Kind kind = Kind::scalar;
  Size line = 0;
  std::string text = {};
  /// A map's keys and values take turns.
  std::vector<std::shared_ptr<const YamlNode>> items = {};
};

/// The one document of a file. Throws UsageError, with the line.
std::shared_ptr<const YamlNode> read_yaml(const std::string& path);

}  // namespace fftarena::fk20
