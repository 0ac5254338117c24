#include "harness/tests/fuzz/target.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/errors.hpp>

#include "harness/core/system.hpp"

namespace fftarena::fuzz {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "fftarena-fuzz-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
      throw_errno("cannot make " + name);
    }
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace

std::map<std::string, Target>& targets() {
  static std::map<std::string, Target> all;
  return all;
}

bool accepts(const Target& target, std::string_view input) {
  try {
    target.run(input);
    return true;
  } catch (const UsageError& error) {
    require(*error.what() != '\0', "a refusal has a message");
    return false;
  }
}

void require(bool holds, const std::string& property) {
  if (!holds) {
    throw std::logic_error("this does not hold: " + property);
  }
}

void require_accepted(const std::string& what, const std::function<void()>& parse) {
  try {
    parse();
  } catch (const UsageError& error) {
    throw std::logic_error(fmt::format("'{}' is refused: {}", what, error.what()));
  }
}

Texts parts_of(std::string_view input, std::size_t count) {
  Texts parts(count);
  for (std::string& part : parts) {
    part = input.substr(0, input.find('\f'));
    input.remove_prefix(std::min(part.size() + 1, input.size()));
  }
  return parts;
}

std::string joined_parts(const Texts& parts) {
  return fmt::format("{}", fmt::join(parts, "\f"));
}

std::string scratch_file(const std::string& name, std::string_view contents) {
  static const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / name;
  create_directories(path.parent_path());
  // Some file systems flush a file that is truncated and written again.
  std::filesystem::remove(path);
  require((std::ofstream(path, std::ios::binary) << contents).flush().good(),
          "the scratch folder takes files");
  return path;
}

}  // namespace fftarena::fuzz
