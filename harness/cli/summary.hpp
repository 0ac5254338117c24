#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/cli/table.hpp"
#include "harness/run/options.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// The table and the tally that end a run.
class Summary {
 public:
  explicit Summary(bool timed);

  /// The records of one problem. They are listed fastest first.
  void add(std::vector<Json> records);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] ExitCode exit_code() const;

 private:
  bool timed_;
  bool failed_ = false;
  Table table_;
  std::map<std::string, int> tally_;
};

}  // namespace fftarena
