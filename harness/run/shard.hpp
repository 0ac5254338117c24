#pragma once

#include <filesystem>
#include <string>

namespace fftarena {

/// This process's share of a run's cases.
struct Shard {
  int index = 0;
  int count = 1;
  /// Whether mpirun or srun gave it, and so the same command line to every other shard.
  bool from_launcher = false;

  /// "shard-I-of-N".
  [[nodiscard]] std::string name() const;
};

/// From `--shard I/N` unless that is empty, and else from the launcher's rank. Throws UsageError.
Shard find_shard(const std::string& option);

/// Throws UsageError if `out` holds a run with another number of shards, whose records this run
/// would hide or duplicate.
void check_division(const Shard& shard, const std::filesystem::path& out);

/// Until each other shard in `out` has finished, or has had no process for a while.
void wait_for_other_shards(const Shard& shard, const std::filesystem::path& out);

}  // namespace fftarena
