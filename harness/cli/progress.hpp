#pragma once

#include <fftarena/phases.hpp>

#include "harness/results/record.hpp"

namespace fftarena {

/// On standard error: a bar on a terminal, and elsewhere one plain line for each record.
class Progress {
 public:
  /// `total` is 0 if it is not known. If `quiet`, only what is passed to `say` is shown.
  Progress(bool quiet, std::size_t total, std::size_t done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin(const std::string& activity);
  /// A record that takes the place of an earlier one is not new.
  void finish(const Record& record, bool is_new = true);
  /// Prints a line, clear of the bar.
  void say(const std::string& line) const;

 private:
  void draw() const;
  [[nodiscard]] std::string count() const;

  std::size_t total_;
  std::size_t done_;
  bool quiet_;
  bool terminal_;
  std::string activity_;
  Stopwatch watch_;
};

}  // namespace fftarena
