#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <fftarena/interface.hpp>
#include <fftarena/python_tool.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena {

/// The value of the first `key: value` line in a file such as /proc/meminfo.
std::optional<std::string> system_field(const std::filesystem::path& file, std::string_view key);

/// The same for a value in kB.
std::optional<Size> system_bytes(const std::filesystem::path& file, std::string_view key);

/// This process's environment variables.
Strings process_environment();

/// For a count that the system gives: decimal digits, and nothing else.
std::optional<int> whole_number(std::string_view text);

/// Throws std::system_error for `errno`.
[[noreturn]] void throw_errno(const std::string& action);

/// Writes all of the bytes, waiting if the file is non-blocking. Returns 0, or else `errno`.
int write_all(int descriptor, std::string_view bytes);

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

  /// Writes all of it, or throws with `name` in the message.
  void write(std::string_view bytes, const std::string& name) const;

 private:
  int number_;
};

/// All of a regular file.
MappedFile map_file(const Descriptor& file);

/// Has `write` fill a new file, which appears at `path` only once it is complete.
void write_whole_file(const std::filesystem::path& path,
                      const std::function<void(const Descriptor&)>& write);

}  // namespace fftarena
