#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <fftarena/interface.hpp>

#include "harness/results/record_file.hpp"

namespace fftarena {

inline constexpr int max_shards = 65536;

/// A folder's context.json, or an empty object if it has none. Throws UsageError.
Json read_context(const std::filesystem::path& folder);

/// The CPU, its cores and the devices that a context names; empty if it names none.
std::string hardware_of(const Json& context);

/// One run on disk, which is a folder or the folders of its shards.
class StoredRun {
 public:
  struct Part {
    std::filesystem::path folder;
    Json context;
  };

  /// Each path is a run's folder, its results.jsonl, or a folder that holds such folders. Throws
  /// UsageError.
  explicit StoredRun(const std::vector<std::string>& paths);

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  /// False if a shard is missing, or a part was cut short.
  [[nodiscard]] bool is_whole() const { return missing_shards().empty() && has_finished(); }
  /// Of the parts that are here.
  [[nodiscard]] bool has_finished() const;

  /// Returns what is amiss: missing shards, torn lines and unfinished parts. Throws UsageError for
  /// a damaged file, and for a key that comes twice.
  std::vector<std::string> read(const std::function<void(Record, const Part&)>& visit) const;

 private:
  [[nodiscard]] std::vector<std::string> missing_shards() const;

  std::vector<Part> parts_;
};

}  // namespace fftarena
