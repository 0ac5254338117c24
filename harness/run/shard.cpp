#include "harness/run/shard.hpp"

#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/phases.hpp>
#include <fftarena/text.hpp>

#include "harness/results/stored_run.hpp"
#include "harness/run/store.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
  const char* local_rank;
};

/// Open MPI comes first, since it may run inside a step of Slurm. A batch script has SLURM_PROCID
/// and SLURM_NTASKS too, but only srun's tasks have the size of a step.
constexpr std::array<Launcher, 2> launchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
}};

std::optional<int> whole_number(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && value >= 0 ? std::optional(value)
                                                                 : std::nullopt;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Null unless one has started several ranks.
const Launcher* find_launcher() {
  for (const Launcher& launcher : launchers) {
    if (const auto size = whole_number(variable(launcher.size))) {
      return *size > 1 ? &launcher : nullptr;
    }
  }
  return nullptr;
}

Shard parse_shard(const std::string& text, const std::string& source) {
  const auto parts = split(text, '/');
  const auto index = whole_number(parts.front());
  const auto count = whole_number(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count || *count > most_shards) {
    throw UsageError(fmt::format("{} is '{}', and not I/N with I from 0 to N - 1 and N at most {}",
                                 source, text, most_shards));
  }
  return {*index, *count};
}

/// As CUDA_VISIBLE_DEVICES would name them.
std::vector<std::string> visible_gpus() {
  if (const char* list = std::getenv("CUDA_VISIBLE_DEVICES")) {
    return *list != '\0' ? split(list, ',') : std::vector<std::string>{};
  }
  std::vector<std::string> gpus;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
    const std::string name = entry.path().filename();
    constexpr std::string_view prefix = "nvidia";
    if (name.starts_with(prefix) && whole_number(name.substr(prefix.size()))) {
      gpus.push_back(std::to_string(gpus.size()));
    }
  }
  return gpus;
}

bool has_finished(const std::filesystem::path& folder) {
  try {
    return !member(read_context(folder), "finished").is_null();
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace

std::string Shard::name() const {
  return fmt::format("shard-{}-of-{}", index, count);
}

Shard find_shard(const std::string& option) {
  if (!option.empty()) {
    return parse_shard(option, "--shard");
  }
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr) {
    return {};
  }
  Shard shard = parse_shard(variable(launcher->rank) + '/' + variable(launcher->size),
                            fmt::format("{}/{}", launcher->rank, launcher->size));
  shard.from_launcher = true;
  return shard;
}

bool take_local_gpu() {
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr) {
    return true;
  }
  const int rank = whole_number(variable(launcher->local_rank)).value_or(-1);
  const auto gpus = visible_gpus();
  if (rank < 0 || gpus.empty()) {
    return true;
  }
  setenv("CUDA_VISIBLE_DEVICES", gpus[rank % gpus.size()].c_str(), 1);
  // With --gpus-per-task, each rank sees a list of its own.
  return rank < std::ssize(gpus) || !variable("SLURM_GPUS_PER_TASK").empty();
}

void check_division(const Shard& shard, const std::filesystem::path& out) {
  const std::string ours = fmt::format("-of-{}", shard.count);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(out, ignored)) {
    const std::string name = entry.path().filename();
    const bool is_shard =
        name.starts_with("shard-") && exists(entry.path() / "results.jsonl", ignored);
    if (shard.from_launcher ? name == "results.jsonl" || (is_shard && !name.ends_with(ours))
                            : is_shard) {
      throw UsageError(fmt::format("'{}' holds {}, from a run with another number of ranks",
                                   out.string(), name));
    }
  }
}

void wait_for_other_shards(const Shard& shard, const std::filesystem::path& out) {
  // Ranks start at different times.
  constexpr double patience_seconds = 60;
  const Stopwatch watch;
  for (Shard other{0, shard.count}; other.index < shard.count; ++other.index) {
    const auto place = out / other.name();
    while (Store::is_in_use(place) ||
           (watch.seconds() < patience_seconds && !has_finished(place))) {
      usleep(100'000);
    }
  }
}

}  // namespace fftarena
