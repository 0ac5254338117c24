#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fftarena/interface.hpp>

namespace fftarena {

/// Copies of the user's input files, for as long as this lives. All workers of a run read those, so
/// it does not matter if a file is replaced or deleted meanwhile. Of an array in another format,
/// the copy is the .npy file that the suite got when it checked the input.
class InputCopies : public Interface {
 public:
  /// `files` are by input name. This notes their state, so make it before they are checked.
  explicit InputCopies(Strings files);
  ~InputCopies() override;

  /// Returns the copies by input name. Throws UsageError, also if a file has changed since.
  Strings copy_into(const std::filesystem::path& run_folder);

 private:
  using State = std::vector<std::pair<std::uintmax_t, std::filesystem::file_time_type>>;
  static State state_of(const std::string& argument);

  Strings files_;
  std::map<std::string, State> states_;
  std::filesystem::path folder_;
};

}  // namespace fftarena
