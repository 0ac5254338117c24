#pragma once

// The one reader and the one writer of records. No other code knows the names of their fields.

#include <filesystem>
#include <functional>

#include "harness/results/record.hpp"

namespace fftarena {

inline constexpr int record_schema = 1;

/// Throws UsageError for another schema, or a field that is missing or has the wrong type.
Record read_record(Json json);

/// One line of results.jsonl, without its newline. A record that was read keeps the order of its
/// fields, and those that this version does not know.
std::string write_record(const Record& record);

/// How a results.jsonl ends.
struct Ending {
  /// Up to the end of the last whole line or record.
  Size whole_bytes = 0;
  /// Whether a part of a record follows, as a run that was killed may leave.
  bool is_torn = false;
  bool lacks_newline = false;
};

/// Reads a line at a time, and also checks the lengths of keys and the range of times. Throws
/// UsageError, which names the file, the line and the cause.
Ending for_each_record(const std::filesystem::path& file, const std::function<void(Record)>& visit);

}  // namespace fftarena
