#include "harness/results/stored_run.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>

#include "harness/core/text_file.hpp"

namespace fftarena {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> folders_at(const fs::path& path) {
  std::error_code error;
  const auto holds_results = [&](const fs::path& folder) {
    return fs::exists(folder / "results.jsonl", error);
  };
  if (path.filename() == "results.jsonl" && fs::exists(path, error)) {
    return {path.has_parent_path() ? path.parent_path() : "."};
  }
  if (!path.empty() && holds_results(path)) {
    return {path};
  }
  std::vector<fs::path> folders;
  for (const auto& entry : fs::directory_iterator(path, error)) {
    if (holds_results(entry.path())) {
      folders.push_back(entry.path());
    }
  }
  if (folders.empty()) {
    throw UsageError(fmt::format("'{}' holds no results.jsonl", path.string()));
  }
  std::ranges::sort(folders);
  return folders;
}

/// A folder that was used twice may still hold a shard of the earlier run.
void check_same_run(const StoredRun::Part& first, const StoredRun::Part& other) {
  if (member(first.context, "shard").is_null() || member(other.context, "shard").is_null()) {
    return;
  }
  for (const char* field : {"commit", "seed", "addition_digests"}) {
    if (to_text(member(first.context, field)) != to_text(member(other.context, field))) {
      throw UsageError(fmt::format("'{}' and '{}' are shards of different runs: they differ in {}",
                                   first.folder.string(), other.folder.string(), field));
    }
  }
}

}  // namespace

Json read_context(const fs::path& folder) {
  const fs::path file = folder / "context.json";
  std::error_code ignored;
  if (!fs::exists(file, ignored)) {
    return Json::object();
  }
  auto context = parse_json(read_text_file(file, "a context"));
  if (!context || !context->is_object()) {
    throw UsageError(file.string() +
                     ": it is not a JSON object, or has too many levels or members");
  }
  return std::move(*context);
}

std::string hardware_of(const Json& context) {
  const Json& host = member(context, "host");
  if (member(host, "cpu").is_null()) {
    return "";
  }
  std::string text =
      fmt::format("{}, {} cores", plain_text(host.at("cpu")), plain_text(member(host, "cores")));
  std::set<std::string> named;
  for (const Json& device : member(context, "devices")) {
    const Json& name = member(member(device, "details"), "name");
    // An OpenCL device that is the CPU has been named already.
    if (name.is_string() && member(device.at("details"), "kind") != "cpu" &&
        named.insert(name.get<std::string>()).second) {
      text += ", " + name.get<std::string>();
    }
  }
  return text;
}

StoredRun::StoredRun(const std::vector<std::string>& paths) {
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    for (const fs::path& folder : folders_at(path)) {
      if (seen.insert(fs::weakly_canonical(folder)).second) {
        parts_.push_back({folder, read_context(folder)});
        check_same_run(parts_.front(), parts_.back());
      }
    }
  }
}

std::vector<std::string> StoredRun::missing_shards() const {
  // By the digest of all shards' cases, and their count.
  std::map<std::pair<std::string, Size>, std::set<Size>> present;
  for (const Part& part : parts_) {
    const Json& shard = member(part.context, "shard");
    const Json& index = member(shard, "index");
    const Json& count = member(shard, "count");
    if (index.is_number_integer() && count.is_number_integer() && count > 1 &&
        count <= max_shards) {
      present[{plain_text(member(part.context, "cases_digest")), count}].insert(index.get<Size>());
    }
  }
  std::vector<std::string> remarks;
  for (const auto& [whole, indices] : present) {
    std::vector<std::string> names;
    for (Size index = 0; index < whole.second; ++index) {
      if (!indices.contains(index)) {
        names.push_back(fmt::format("{}/{}", index, whole.second));
      }
    }
    if (!names.empty()) {
      remarks.push_back(fmt::format(
          fmt::runtime(names.size() == 1 ? "shard {} is missing" : "shards {} are missing"),
          fmt::join(names, ", ")));
    }
  }
  return remarks;
}

bool StoredRun::has_finished() const {
  return std::ranges::none_of(parts_, [](const Part& part) {
    return part.context.contains("finished") && part.context.at("finished").is_null();
  });
}

std::vector<std::string> StoredRun::read(
    const std::function<void(Record, const Part&)>& visit) const {
  std::vector<std::string> remarks = missing_shards();
  std::map<RecordKey, const Part*> seen;
  for (const Part& part : parts_) {
    Size count = 0;
    const auto take = [&](Record record) {
      if (const auto [first, is_new] = seen.emplace(record.key, &part); !is_new) {
        throw UsageError(fmt::format("{} is in '{}' already; name one run, or its shards",
                                     record.key.text(), first->second->folder.string()));
      }
      ++count;
      visit(std::move(record), part);
    };
    const std::string name = part.folder.string();
    if (for_each_record(part.folder / "results.jsonl", take).is_torn) {
      remarks.push_back(fmt::format("the last line in '{}' was cut short, and is left out", name));
    }
    if (const Json& expected = member(part.context, "expected_records");
        expected.is_number() && expected > count) {
      remarks.push_back(
          fmt::format("'{}' is unfinished: {} of {} records", name, count, to_text(expected)));
    }
  }
  return remarks;
}

}  // namespace fftarena
