#include "harness/run/input_copies.hpp"

#include <fmt/format.h>

#include <fftarena/byte_files.hpp>
#include <fftarena/errors.hpp>

#include "harness/core/array_file.hpp"

namespace fftarena {

namespace fs = std::filesystem;

InputCopies::State InputCopies::state_of(const std::string& argument) {
  // A file that is missing is the suite's to refuse.
  State state;
  for (const std::string& file : locate_array(argument).value_or(ArrayLocation{}).files) {
    std::error_code ignored;
    state.emplace_back(fs::file_size(file, ignored), fs::last_write_time(file, ignored));
  }
  return state;
}

InputCopies::InputCopies(Strings files) : files_(std::move(files)) {
  for (const auto& [name, file] : files_) {
    states_[name] = state_of(file);
  }
}

InputCopies::~InputCopies() {
  if (std::error_code ignored; !folder_.empty()) {
    fs::remove_all(folder_, ignored);
  }
}

Strings InputCopies::copy_into(const fs::path& run_folder) {
  Strings copies = files_;
  for (int number = 0; auto& [name, file] : copies) {
    const auto converted = take_converted_array(file);
    if (!converted && !fs::is_regular_file(file) && state_of(file) == states_.at(name)) {
      continue;
    }
    folder_ = run_folder / ".inputs";
    // A suite may go by the file's own name.
    const fs::path copy =
        folder_ / std::to_string(number++) / (converted ? "array.npy" : fs::path(file).filename());
    try {
      fs::create_directories(copy.parent_path());
      fs::remove(copy);
      if (converted) {
        write_raw_bytes(copy, std::as_bytes(std::span(converted->bytes)));
      } else {
        fs::copy_file(file, copy);
      }
    } catch (const std::system_error& error) {
      throw UsageError(fmt::format("cannot copy the input '{}' into '{}' for the run: {}", file,
                                   run_folder.string(), error.code().message()));
    }
    if (state_of(file) != states_.at(name)) {
      throw UsageError(fmt::format("the input '{}' changed while it was being read", file));
    }
    file = copy;
  }
  return copies;
}

}  // namespace fftarena
