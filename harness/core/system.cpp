#include "harness/core/system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>
#include <utility>

#include <fftarena/text.hpp>

namespace fftarena {

std::optional<std::string> system_field(const std::filesystem::path& file, std::string_view key) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const std::string_view view = line;
    const auto colon = view.find(':');
    if (colon != std::string_view::npos && trim(view.substr(0, colon)) == key) {
      return std::string(trim(view.substr(colon + 1)));
    }
  }
  return std::nullopt;
}

std::optional<Size> system_bytes(const std::filesystem::path& file, std::string_view key) {
  const auto field = system_field(file, key);
  return field ? std::optional<Size>(std::stoll(*field) * kibibyte) : std::nullopt;
}

Strings process_environment() {
  Strings variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

std::optional<int> whole_number(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && value >= 0 ? std::optional(value)
                                                                 : std::nullopt;
}

void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    if (const auto written = ::write(descriptor, bytes.data(), bytes.size()); written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT, .revents = 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void Descriptor::write(std::string_view bytes, const std::string& name) const {
  if (const int error = write_all(number_, bytes); error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot write " + name);
  }
}

MappedFile map_file(const Descriptor& file) {
  const auto size = static_cast<std::size_t>(lseek(file.get(), 0, SEEK_END));
  if (size == 0) {
    return {};
  }
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) {
    throw_errno("mapping it failed");
  }
  return {{start, [size](void* mapping) { munmap(mapping, size); }},
          {static_cast<const char*>(start), size}};
}

void write_whole_file(const std::filesystem::path& path,
                      const std::function<void(const Descriptor&)>& write) {
  const std::string partial = path.string() + ".part";
  const Descriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() < 0) {
    throw_errno("cannot create " + path.string());
  }
  try {
    write(file);
  } catch (...) {
    std::filesystem::remove(partial);
    throw;
  }
  std::filesystem::rename(partial, path);
}

}  // namespace fftarena
