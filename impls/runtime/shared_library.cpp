#include <fftarena/runtime/shared_library.hpp>

#include <fnmatch.h>
#include <link.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace fftarena {

namespace fs = std::filesystem;

namespace {

const link_map* entry_of(void* handle) {
  link_map* entry = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&entry));
  return entry;
}

}  // namespace

SharedLibrary::SharedLibrary(const fs::path& file, int flags)
    : handle_(dlopen(file.c_str(), flags)) {
  if (handle_ == nullptr) {
    throw std::runtime_error(dlerror());
  }
}

fs::path SharedLibrary::file() const {
  return entry_of(handle_)->l_name;
}

void* SharedLibrary::find(const std::string& symbol) const {
  void* address = dlsym(handle_, symbol.c_str());
  void* owner = nullptr;
  Dl_info ignored;
  const bool is_own = address != nullptr &&
                      dladdr1(address, &ignored, &owner, RTLD_DL_LINKMAP) != 0 &&
                      owner == entry_of(handle_);
  return is_own ? address : nullptr;
}

void SharedLibrary::refuse(const std::string& cause) const {
  throw std::runtime_error("cannot use " + file().string() + ": " + cause);
}

void preload(const fs::path& pattern) {
  if (const fs::path file = find_file(pattern); !file.empty()) {
    dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  }
}

fs::path find_file(const fs::path& pattern) {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(pattern.parent_path(), ignored)) {
    if (fnmatch(pattern.filename().c_str(), file.filename().c_str(), 0) == 0) {
      return file;
    }
  }
  return {};
}

fs::path find_in_packages(const fs::path& pattern) {
  fs::path file = find_file(library_folder().parent_path() / "peers" / pattern);
  std::istringstream folders(environment_variable("FFTARENA_PACKAGES"));
  for (std::string folder; file.empty() && std::getline(folders, folder, ':');) {
    file = folder.empty() ? "" : find_file(folder / pattern);
  }
  return file;
}

fs::path library_folder() {
  Dl_info info{};
  dladdr(reinterpret_cast<const void*>(&library_folder), &info);
  return fs::path(info.dli_fname).lexically_normal().parent_path();
}

std::string environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? value : "";
}

}  // namespace fftarena
