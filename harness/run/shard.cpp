#include "harness/run/shard.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/phases.hpp>
#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/text.hpp>

#include "harness/core/system.hpp"
#include "harness/results/stored_run.hpp"
#include "harness/run/launcher.hpp"
#include "harness/run/store.hpp"

namespace fftarena {
namespace {

Shard parse_shard(const std::string& text, const std::string& source) {
  const auto parts = split(text, '/');
  const auto index = whole_number(parts.front());
  const auto count = whole_number(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count || *count > max_shards) {
    throw UsageError(fmt::format("{} is '{}', and not I/N with I from 0 to N - 1 and N at most {}",
                                 source, text, max_shards));
  }
  return {*index, *count};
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
  const std::string size = launcher != nullptr ? environment_variable(launcher->size) : "";
  if (whole_number(size).value_or(0) <= 1) {
    return {};
  }
  Shard shard = parse_shard(environment_variable(launcher->rank) + '/' + size,
                            fmt::format("{}/{}", launcher->rank, launcher->size));
  shard.from_launcher = true;
  return shard;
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
  constexpr double timeout_seconds = 60;
  const Stopwatch watch;
  for (Shard other{0, shard.count}; other.index < shard.count; ++other.index) {
    const auto place = out / other.name();
    while (
        other.index != shard.index &&
        (Store::is_in_use(place) || (watch.seconds() < timeout_seconds && !has_finished(place)))) {
      usleep(100'000);
    }
  }
}

}  // namespace fftarena
