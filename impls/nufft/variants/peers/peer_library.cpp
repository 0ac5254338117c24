#include "impls/nufft/variants/peers/peer_library.hpp"

#include <fstream>
#include <map>
#include <sstream>

#include <fmt/format.h>

namespace fftarena::nufft {
namespace {

namespace fs = std::filesystem;

/// The version that the scripts install.
constexpr const char* usual_version = "2.5.1";

std::string contents_of(const fs::path& file) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

/// FINUFFT's spreader is built on xsimd, whose architecture is part of its mangled names.
std::string xsimd_architecture(std::string_view binary) {
  constexpr std::array<std::array<const char*, 2>, 7> widest_first{{{"_8avx512", "AVX-512"},
                                                                    {"_7avx512fE", "AVX-512"},
                                                                    {"_4avx2E", "AVX2"},
                                                                    {"_3avxE", "AVX"},
                                                                    {"_6sse4_2E", "SSE4.2"},
                                                                    {"_4sse2E", "SSE2"},
                                                                    {"_6neon64E", "NEON"}}};
  for (const auto& [mangled, name] : widest_first) {
    if (binary.find(mangled) != std::string_view::npos) {
      return name;
    }
  }
  return "";
}

/// The version that follows a marker in a text, or nothing.
std::string version_after(std::string_view text, const std::string& marker) {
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

SharedLibrary load(const std::string& name, const std::string& given,
                   const std::vector<std::string>& companions) {
  const std::string file_name = "lib" + name + ".so";
  fs::path file = given.empty() ? environment_variable(variable_for(name)) : given;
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
                    name, usual_version, file_name, variable_for(name)));
  }
}

}  // namespace

PeerLibrary::PeerLibrary(std::string name, const std::string& file,
                         const std::vector<std::string>& companions)
    : name_(std::move(name)), library_(load(name_, file, companions)) {
  std::ignore = function<void()>("default_opts");
  // FINUFFT's binary has its version in a message string. Both Python packages state it too.
  const bool is_host = name_ == "finufft";
  if (is_host) {
    const std::string binary = contents_of(library_.file());
    version_ = version_after(binary, "FINUFFT version");
    vector_instructions_ = xsimd_architecture(binary);
  }
  if (version_.empty()) {
    const std::string package = contents_of(library_.file().parent_path() / "__init__.py");
    version_ = version_after(package, "__version__ =");
  }
  if (version_.empty()) {
    version_ = environment_variable(variable_for(name_) + "_VERSION");
  }
  if (version_.empty()) {
    library_.refuse(
        fmt::format("its version is unknown; if you built it from {0}, set {1}_VERSION={0}",
                    usual_version, variable_for(name_)));
  }
  if (!version_.starts_with("2.5.") && !version_.starts_with("2.6.")) {
    library_.refuse(
        fmt::format("it is version {}, and only the interface of 2.5 and 2.6 is known", version_));
  }
}

Strings peer_libraries(const std::string& name, const std::function<Strings()>& ask) {
  try {
    return ask();
  } catch (const std::runtime_error& error) {
    if (environment_variable(variable_for(name)).empty()) {
      throw;
    }
    throw UsageError(error.what());
  }
}

void check_peer(int status, const char* action) {
  // Status 1 only warns that the tolerance may be out of reach. The judge measures the error.
  if (status == 0 || status == 1) {
    return;
  }
  const std::map<int, const char*> refusals{
      {2, "its grid would be too large"},   {3, "its grid is too small for the kernel"},
      {14, "a size that it does not take"}, {18, "its bins do not fit the grid"},
      {19, "too little shared memory"},     {26, "the tolerance is out of its reach"}};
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
