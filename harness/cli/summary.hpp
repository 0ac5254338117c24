#pragma once

#include <map>
#include <string>
#include <vector>

#include <fftarena/table.hpp>
#include "harness/results/known_failures.hpp"
#include "harness/run/catalogue.hpp"

namespace fftarena {

/// The table and the tally that end a run. A long run gets a count for each variant in place of the
/// records that did not fail, and a quiet one nothing.
class Summary {
 public:
  /// `known`, unless it is null, outlives it.
  Summary(const RunOptions& options, const Catalogue& catalogue, std::size_t records,
          KnownFailures* known = nullptr);

  /// The records of one problem. They are listed fastest first.
  void add(std::vector<Record> records);

  /// For a variant that the referee could not judge on a problem.
  void add_trouble() { ++troubles_; }
  [[nodiscard]] int troubles() const { return troubles_; }
  [[nodiscard]] int failures() const { return failures_; }

  [[nodiscard]] std::string text() const;
  [[nodiscard]] ExitCode exit_code() const;

 private:
  /// Counts of records, in the order of `status_names`.
  using Tally = std::array<int, status_names.size()>;

  struct Observed {
    int records = 0;
    std::string example;
  };

  Table& table_of(const std::string& suite);
  [[nodiscard]] std::vector<std::string> timed_cells(const Record& record,
                                                     const std::string& standing) const;
  void add_row(const Record& record, const std::string& standing, bool first);
  [[nodiscard]] std::string tables_text() const;
  void add_observations(const Record& record);
  [[nodiscard]] std::string observations_text() const;
  [[nodiscard]] std::string long_text() const;

  KnownFailures* known_;
  bool timed_;
  bool is_quiet_;
  bool is_long_;
  int threads_;
  /// Without those that are known.
  int failures_ = 0;
  int excused_ = 0;
  int troubles_ = 0;
  int unreliable_ = 0;
  /// Whether a time is unreliable because its threads, which were several, waited for cores.
  bool wants_fewer_threads_ = false;
  int adapted_ = 0;
  int missed_ = 0;
  /// By suite. The tables are in the order of their first records.
  std::map<std::string, std::vector<std::string>> phases_;
  std::vector<std::pair<std::string, Table>> tables_;
  Tally total_{};
  /// By variant and precision.
  std::map<std::pair<std::string, std::string>, Tally> tallies_;
  /// By variant and name.
  std::map<std::pair<std::string, std::string>, Observed> observations_;
};

}  // namespace fftarena
