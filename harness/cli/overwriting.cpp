#include "harness/cli/overwriting.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/text.hpp>

#include "harness/core/array_file.hpp"
#include "harness/core/console.hpp"
#include "harness/core/text_file.hpp"

namespace fftarena {
namespace {

namespace fs = std::filesystem;

/// Whether writing `output`, or files whose paths begin with it, could change `other`. A terminal
/// or a pipe loses nothing.
bool endangers(const fs::path& output, bool is_prefix, const fs::path& other) {
  std::error_code ignored;
  if (exists(other, ignored) && !is_regular_file(other, ignored)) {
    return false;
  }
  const fs::path place = weakly_canonical(absolute(output, ignored), ignored);
  const fs::path others = weakly_canonical(absolute(other, ignored), ignored);
  if (is_prefix) {
    return !place.empty() && others.string().starts_with(place.string());
  }
  return (!place.empty() && place == others) || equivalent(output, other, ignored) ||
         place.string() + ".part" == others;
}

/// Streams append, and `--out` may write the very document that an option names.
bool may_share(const std::string& first, const std::string& second, const fs::path& path) {
  const Strings twins{{"--junit", "comparison.xml"},
                      {"--markdown", "comparison.md"},
                      {"--html", "comparison.html"}};
  const std::string& other = first == "--out" ? second : first;
  return path.string().starts_with("/dev/") || path == standard_stream ||
         ((first == "--out" || second == "--out") && twins.contains(other) &&
          twins.at(other) == path.filename());
}

}  // namespace

void FileUses::reads(const std::string& option, const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    // Each way to read NAME=FILE and FILE:FILE.
    auto names = split(file.substr(file.find('=') + 1), ':');
    names.insert(names.end(), {file, file.substr(file.find('=') + 1)});
    for (const std::string& name : names) {
      for (const std::string& found : locate_array(name).value_or(ArrayLocation{}).files) {
        inputs_.push_back({option, found});
      }
    }
  }
}

void FileUses::writes(const std::string& option, const fs::path& file) {
  if (!file.empty()) {
    outputs_.push_back({option, file});
  }
}

void FileUses::writes_into(const std::string& folder, const std::vector<const char*>& names) {
  for (const char* name : names) {
    writes("--out", folder.empty() ? "" : fs::path(folder) / name);
  }
}

void FileUses::add(const RunOptions& options) {
  reads("--input", options.inputs);
  reads("--cases", options.case_files);
  reads("--known-failures", options.known_failures);
  reads("--plugin", options.additions.plugins);
  for (const auto& [option, arguments] : options.additions.libraries) {
    reads("--" + option, arguments);
  }
  writes("--junit", options.junit);
  if (options.out.empty()) {
    return;
  }
  const fs::path out = options.out;
  outputs_.push_back({"--out", out / ".inputs/", true});
  if (options.timed) {
    writes_into(out, {"report.html", "report.md"});
  }
  // A record's files are named after its key.
  if (options.save_output && !options.suite.empty()) {
    outputs_.push_back({"--save-output", out / "outputs" / (options.suite + '-'), true});
  }
}

void FileUses::check() const {
  const auto streams = std::ranges::count(outputs_, fs::path(standard_stream), &Use::path);
  if (streams > 1) {
    throw UsageError("only one document can go to standard output");
  }
  if (streams == 1) {
    reserve_standard_output();
  }
  for (const Use& output : outputs_) {
    if (output.path == standard_stream) {
      continue;
    }
    for (const Use& input : inputs_) {
      if (endangers(output.path, output.is_prefix, input.path)) {
        throw UsageError(fmt::format("{} could overwrite '{}', which {} reads; choose another name",
                                     output.option, input.path.string(), input.option));
      }
    }
    for (const Use& other : outputs_) {
      if (&other < &output && !may_share(other.option, output.option, other.path) &&
          !other.is_prefix && endangers(output.path, output.is_prefix, other.path)) {
        throw UsageError(fmt::format("{} and {} would both write '{}'", other.option, output.option,
                                     other.path.string()));
      }
    }
  }
}

}  // namespace fftarena
