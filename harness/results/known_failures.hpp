#pragma once

#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace fftarena {

/// Records that may fail without failing a command. A line of their file is
///
///     SUITE CASE PRECISION VARIANT  # the reason
class KnownFailures {
 public:
  /// Throws UsageError.
  explicit KnownFailures(const std::vector<std::string>& files);

  /// The reason of the first line that matches, or null. It counts that line as used.
  const std::string* excuse(const RecordKey& key);

  /// Where the lines are that have excused nothing.
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  struct Line {
    /// As globs for fnmatch.
    RecordKey pattern;
    std::string reason;
    std::string origin;
    bool used = false;
  };

  std::vector<Line> lines_;
};

}  // namespace fftarena
