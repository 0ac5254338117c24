#include "impls/nufft/variants/peers/peer_library.hpp"

#include <fstream>
#include <map>
#include <sstream>

#include <fmt/format.h>

namespace fftarena::nufft {
namespace {

namespace fs = std::filesystem;

/// The version that follows a marker in a file, or nothing.
std::string version_after(const fs::path& file, const std::string& marker) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string_view text = contents.view();
  const std::size_t found = text.find(marker);
  if (found == std::string::npos) {
    return "";
  }
  const std::string_view rest = text.substr(found + marker.size(), 40);
  const std::size_t begin = std::min(rest.find_first_not_of(" '\""), rest.size());
  return std::string(
      rest.substr(begin, rest.find_first_of(std::string_view(" '\"\r\n\0", 6), begin) - begin));
}

std::string variable_for(const std::string& name) {
  return name == "finufft" ? "FFTARENA_FINUFFT" : "FFTARENA_CUFINUFFT";
}

SharedLibrary load(const std::string& name, const std::vector<std::string>& companions) {
  const std::string file_name = "lib" + name + ".so";
  fs::path file = environment_variable(variable_for(name));
  if (file.empty()) {
    file = find_in_packages(fs::path(name) / file_name);
  }
  for (const std::string& companion : file.empty() ? std::vector<std::string>() : companions) {
    preload(file.parent_path() / ".." / companion);
  }
  try {
    return SharedLibrary(file.empty() ? fs::path(file_name) : file);
  } catch (const std::runtime_error& error) {
    if (!file.empty() || !std::string_view(error.what()).starts_with(file_name)) {
      throw;
    }
    throw std::runtime_error(
        fmt::format("{0} {1} is not installed; `pip install {0}=={1}` beside fftarena's wheel, "
                    "or give the path of its {2} in {3}",
                    name, peer_version, file_name, variable_for(name)));
  }
}

}  // namespace

PeerLibrary::PeerLibrary(std::string name, const std::vector<std::string>& companions)
    : name_(std::move(name)), library_(load(name_, companions)) {
  std::ignore = function<void()>("default_opts");
  if (const std::string found = version(); found.empty()) {
    library_.refuse(
        fmt::format("its version is unknown; if you built it from {0}, set {1}_VERSION={0}",
                    peer_version, variable_for(name_)));
  } else if (found != peer_version) {
    library_.refuse(fmt::format("it is version {}, and only the interface of {} is known", found,
                                peer_version));
  }
}

std::string PeerLibrary::version() const {
  // FINUFFT's binary has its version in a message string. Both Python packages state it too.
  std::string found = name_ == "finufft" ? version_after(library_.file(), "FINUFFT version") : "";
  if (found.empty()) {
    found = version_after(library_.file().parent_path() / "__init__.py", "__version__ =");
  }
  return found.empty() ? environment_variable(variable_for(name_) + "_VERSION") : found;
}

void check_peer(int status, const char* action) {
  // Status 1 only warns that the tolerance may be out of reach. The judge measures the error.
  if (status == 0 || status == 1) {
    return;
  }
  const std::map<int, const char*> refusals{{2, "its grid would be too large"},
                                            {3, "its grid is too small for the kernel"},
                                            {14, "a size that it does not take"},
                                            {18, "its bins do not fit the grid"},
                                            {19, "too little shared memory"}};
  const std::map<int, const char*> failures{
      {11, "out of memory"}, {peer_cuda_failure, "a CUDA error"}, {17, "a method that it lacks"}};
  const auto message = [&](const char* cause) {
    return fmt::format("the library failed at {}: {} (status {})", action, cause, status);
  };
  if (refusals.contains(status)) {
    throw Unsupported(message(refusals.at(status)));
  }
  throw std::runtime_error(message(failures.contains(status) ? failures.at(status) : "an error"));
}

Setting oversampling_setting() {
  return {.name = "sigma",
          .default_value = "auto",
          .description = "The oversampling of its fine grid",
          .choices = {"auto", "2", "1.25"}};
}

double oversampling(const Settings& settings, double usual) {
  const std::string& sigma = settings.text("sigma");
  if (sigma == "auto") {
    return usual;
  }
  return sigma == "2" ? 2 : 1.25;
}

Refusal peer_refusal(const Problem& problem) {
  if (problem.is_one_step()) {
    return "on their own, its spreading and interpolation have another kernel or origin";
  }
  if (problem.batch > INT32_MAX) {
    return "it counts the members of a batch in 32 bits";
  }
  if (std::ranges::max(problem.modes) > Size{1} << 30) {
    return "its fine grid would be too large";
  }
  return std::nullopt;
}

}  // namespace fftarena::nufft
