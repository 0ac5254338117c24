#include "harness/core/array_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <system_error>

#include <fftarena/errors.hpp>
#include <fftarena/memory.hpp>

#include "harness/core/npy_header.hpp"
#include "harness/core/system.hpp"

namespace fftarena {
namespace {

std::map<std::string, MappedFile>& converted_arrays() {
  static std::map<std::string, MappedFile> arrays;
  return arrays;
}

bool is_there(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored);
}

/// BART's programs take the name without its extension.
std::vector<std::string> files_named(const std::string& name) {
  const bool has_extension = name.ends_with(".cfl") || name.ends_with(".hdr");
  const std::string stem = name.substr(0, name.size() - (has_extension ? 4 : 0));
  if (has_extension ? is_there(name) : !is_there(name) && is_there(stem + ".cfl")) {
    return {stem + ".cfl", stem + ".hdr"};
  }
  return std::vector(is_there(name) ? 1 : 0, name);
}

MappedFile map_regular_file(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) {
    throw UsageError(std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode)) {
    throw UsageError("it is not a regular file");
  }
  if (status.st_size == 0) {
    throw UsageError("it is empty");
  }
  return map_file(file);
}

}  // namespace

std::optional<ArrayLocation> locate_array(const std::string& argument) {
  for (std::size_t end = argument.size(); end != 0 && end != std::string::npos;
       end = argument.rfind(':', end - 1)) {
    if (auto files = files_named(argument.substr(0, end)); !files.empty()) {
      return ArrayLocation{std::move(files), end < argument.size()
                                                 ? std::optional(argument.substr(end + 1))
                                                 : std::nullopt};
    }
  }
  return std::nullopt;
}

MappedFile read_as_npy(const std::string& argument) {
  if (const auto found = converted_arrays().find(argument); found != converted_arrays().end()) {
    return found->second;
  }
  const auto [files, name] = locate_array(argument).value_or(ArrayLocation{{argument}, {}});
  if (files.size() == 1) {
    MappedFile file = map_regular_file(files.front());
    if (npy_magic.starts_with(file.bytes.substr(0, npy_magic.size()))) {
      if (name) {
        throw UsageError("a .npy file holds one array, with no name; leave out ':" + *name + "'");
      }
      return file;
    }
  }
  // The conversion holds the array twice, and a run holds it more often.
  const std::string max_bytes = std::to_string(total_host_bytes() / 4);
  return converted_arrays()[argument] =
             run_python_tool("read_array", {files.front(), name.value_or(""), max_bytes});
}

std::optional<MappedFile> take_converted_array(const std::string& argument) {
  const auto node = converted_arrays().extract(argument);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

}  // namespace fftarena
