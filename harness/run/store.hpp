#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "harness/core/system.hpp"
#include "harness/results/record_file.hpp"

namespace fftarena {

/// A run's folder: results.jsonl and context.json. It is locked until this ends or is released.
class Store {
 public:
  /// Claims a folder, or makes a new one under fftarena-results/ if `folder` is empty. Throws
  /// UsageError if it cannot be written, if another run is using it, or if it holds results and
  /// `resume` is false.
  Store(const std::string& folder, bool resume);

  [[nodiscard]] static bool is_in_use(const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path results() const { return folder_ / "results.jsonl"; }

  /// That of the run which was begun here, if any.
  [[nodiscard]] std::optional<Json> earlier_context() const;

  /// The records that are here, as text without their samples. It removes a torn last line.
  [[nodiscard]] std::map<RecordKey, std::string> recover() const;

  /// One unbuffered write, so a run that is killed keeps every finished record.
  void append(const Record& record) const;

  /// How much `results` holds. `cut_back` forgets the records that were appended since then.
  [[nodiscard]] Size results_bytes() const;
  void cut_back(Size bytes) const;

  void write_context(const Json& context) const;

  /// After the last write.
  void release() { results_ = Descriptor(); }

 private:
  bool claim(bool resume);

  std::filesystem::path folder_;
  Descriptor results_;
};

/// The current time in UTC, through strftime.
std::string utc_now(const char* format);

}  // namespace fftarena
