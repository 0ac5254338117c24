#pragma once

#include <filesystem>
#include <string>

#include "harness/core/json.hpp"
#include "harness/core/system.hpp"

namespace fftarena {

/// A run's folder: results.jsonl and context.json.
class Store {
 public:
  /// Claims a folder, or makes a new one under fftarena-results/ if `folder` is empty. Throws
  /// UsageError if it already holds results or cannot be written.
  explicit Store(const std::string& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// One unbuffered write, so a run that is killed keeps every finished record.
  void append(const Json& record) const;

  void write_context(const Json& context) const;

 private:
  bool claim();

  std::filesystem::path folder_;
  Descriptor results_;
};

/// The current time in UTC, through strftime.
std::string utc_now(const char* format);

}  // namespace fftarena
