#include "harness/run/store.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <ctime>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

namespace fftarena {

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

Store::Store(const std::string& folder) {
  const std::string stem = "fftarena-results/" + utc_now("%Y%m%d-%H%M%S");
  folder_ = folder.empty() ? stem : folder;
  try {
    for (int suffix = 2; !claim(); ++suffix) {
      if (!folder.empty()) {
        throw UsageError(
            fmt::format("'{}' already holds results; give --out another folder", folder));
      }
      folder_ = fmt::format("{}-{}", stem, suffix);
    }
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("cannot write results to '{}': {}", folder_.string(), error.code().message()));
  }
}

bool Store::claim() {
  std::filesystem::create_directories(folder_);
  if (std::filesystem::exists(folder_ / "context.json")) {
    return false;
  }
  const int file = open((folder_ / "results.jsonl").c_str(),
                        O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0 && errno != EEXIST) {
    throw_errno("cannot create results.jsonl");
  }
  results_ = Descriptor(file);
  return file >= 0;
}

void Store::append(const Json& record) const {
  results_.write(to_text(record) + '\n', (folder_ / "results.jsonl").string());
}

void Store::write_context(const Json& context) const {
  const std::filesystem::path path = folder_ / "context.json";
  write_whole_file(
      path, [&](const Descriptor& file) { file.write(to_text(context, 2) + '\n', path.string()); });
}

}  // namespace fftarena
