#include "harness/run/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <ctime>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "harness/results/stored_run.hpp"

namespace fftarena {
namespace {

/// A lock of the open file, which ends with its process however that ends, and works on NFS. Where
/// the file system has no locks, `command` fails with another error, and nobody is seen.
bool is_held_elsewhere(const Descriptor& file, int command) {
  struct flock whole{};
  whole.l_type = F_WRLCK;
  whole.l_whence = SEEK_SET;
  if (fcntl(file.get(), command, &whole) != 0) {
    return errno == EAGAIN || errno == EACCES;
  }
  return command == F_OFD_GETLK && whole.l_type != F_UNLCK;
}

}  // namespace

std::string utc_now(const char* format) {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, gmtime_r(&now, &parts))};
}

Store::Store(const std::string& folder, bool resume) {
  const std::string stem = "fftarena-results/" + utc_now("%Y%m%d-%H%M%S");
  folder_ = folder.empty() ? stem : folder;
  try {
    for (int suffix = 2; !claim(resume); ++suffix) {
      if (!folder.empty()) {
        throw UsageError(fmt::format(
            fmt::runtime(
                resume || is_in_use(folder_)
                    ? "another run is writing into '{}'"
                    : "'{}' already holds results; give --out another folder, or --resume"),
            folder));
      }
      folder_ = fmt::format("{}-{}", stem, suffix);
    }
  } catch (const std::system_error& error) {
    throw UsageError(
        fmt::format("cannot write results to '{}': {}", folder_.string(), error.code().message()));
  }
}

bool Store::is_in_use(const std::filesystem::path& folder) {
  const Descriptor file(open((folder / "results.jsonl").c_str(), O_RDONLY | O_CLOEXEC));
  return file.get() >= 0 && is_held_elsewhere(file, F_OFD_GETLK);
}

bool Store::claim(bool resume) {
  std::filesystem::create_directories(folder_);
  if (!resume && std::filesystem::exists(folder_ / "context.json")) {
    return false;
  }
  results_ = Descriptor(open(
      results().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (resume ? 0 : O_EXCL), 0666));
  if (results_.get() < 0 && errno != EEXIST) {
    throw_errno("cannot create results.jsonl");
  }
  return results_.get() >= 0 && !is_held_elsewhere(results_, F_OFD_SETLK);
}

std::optional<Json> Store::earlier_context() const {
  if (std::filesystem::exists(folder_ / "context.json")) {
    return std::optional<Json>(std::in_place, read_context(folder_));
  }
  if (std::filesystem::file_size(results()) > 0) {
    throw UsageError(fmt::format("cannot resume '{}', since it has results but no context.json",
                                 folder_.string()));
  }
  return std::nullopt;
}

std::map<RecordKey, std::string> Store::recover() const {
  std::map<RecordKey, std::string> records;
  const Ending ending = for_each_record(results(), [&](Record record) {
    record.times.samples.clear();
    if (!records.emplace(record.key, write_record(record)).second) {
      throw UsageError(record.key.text() + " is there twice");
    }
  });
  if (ending.is_torn) {
    cut_back(ending.whole_bytes);
  }
  if (ending.lacks_newline) {
    results_.write("\n", results().string());
  }
  return records;
}

void Store::append(const Record& record) const {
  try {
    results_.write(write_record(record) + '\n', results().string());
  } catch (const std::system_error& error) {
    throw UsageError(std::string(error.what()) + ". The earlier records are safe for --resume");
  }
}

Size Store::results_bytes() const {
  return lseek(results_.get(), 0, SEEK_END);
}

void Store::cut_back(Size bytes) const {
  if (ftruncate(results_.get(), bytes) != 0) {
    throw_errno("cannot shorten " + results().string());
  }
}

void Store::write_context(const Json& context) const {
  const std::filesystem::path path = folder_ / "context.json";
  write_whole_file(
      path, [&](const Descriptor& file) { file.write(to_text(context, 2) + '\n', path.string()); });
}

}  // namespace fftarena
