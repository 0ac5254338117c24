// NVRTC, and the folder in which its results are kept.

#include <nvrtc.h>

#include <fstream>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include <fftarena/runtime/errors.hpp>
#include <fftarena/runtime/shared_library.hpp>

#include "impls/runtime/cuda/compiled_kernel.hpp"

namespace fftarena::cuda {
namespace {

/// Empty if the environment names none.
std::filesystem::path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("FFTARENA_KERNEL_CACHE", ""), std::pair("XDG_CACHE_HOME", "fftarena/kernels"),
        std::pair("HOME", ".cache/fftarena/kernels")}) {
    if (const std::filesystem::path folder = environment_variable(variable); !folder.empty()) {
      return folder / below;
    }
  }
  return {};
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

/// A file holds its whole key, the machine code's digest, and the machine code. So one that is
/// damaged, or that another key has the name of, counts as missing.
std::string read_cached(const std::filesystem::path& file, const std::string& key) {
  std::ostringstream contents;
  contents << std::ifstream(file, std::ios::binary).rdbuf();
  const std::string all = contents.str();
  const std::string code = all.substr(std::min(all.size(), key.size() + digest("").size()));
  return all == key + digest(code) + code ? code : std::string();
}

/// Other threads and processes see the whole file or none. A cache that cannot be written only
/// costs time, so errors are ignored.
void write_cached(const std::filesystem::path& file, const std::string& key,
                  const std::string& code) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  const std::string part = fmt::format("{}.{}", file.string(), std::random_device()());
  std::ofstream stream(part, std::ios::binary);
  stream << key << digest(code) << code;
  stream.close();
  if (stream) {
    std::filesystem::rename(part, file, ignored);
  }
  std::filesystem::remove(part, ignored);
}

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) {
    throw std::runtime_error(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(status)));
  }
}

std::string run_nvrtc(const std::string& source, const std::vector<Header>& headers,
                      const std::vector<const char*>& options) {
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : headers) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check_nvrtc(nvrtcCreateProgram(&program, source.c_str(), "kernel.cu",
                                 static_cast<int>(headers.size()), texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            nvrtcDestroyProgram);
  const nvrtcResult status =
      nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::size_t bytes = 0;
  if (status != NVRTC_SUCCESS) {
    check_nvrtc(nvrtcGetProgramLogSize(program, &bytes));
    std::string log(bytes, '\0');
    check_nvrtc(nvrtcGetProgramLog(program, log.data()));
    const std::string message =
        fmt::format("NVRTC cannot compile a kernel with {}: {}", options.front(), log.c_str());
    if (status == NVRTC_ERROR_INVALID_OPTION) {
      throw Unsupported(message);
    }
    throw std::runtime_error(message);
  }
  check_nvrtc(nvrtcGetCUBINSize(program, &bytes));
  std::string code(bytes, '\0');
  check_nvrtc(nvrtcGetCUBIN(program, code.data()));
  return code;
}

}  // namespace

std::string compile(const std::string& source, const std::vector<Header>& headers, int capability) {
  const std::string architecture = fmt::format("--gpu-architecture=sm_{}", capability);
  const std::vector options{architecture.c_str(), "--std=c++20",
                            "--device-as-default-execution-space"};
  // A driver cannot load the code of a later major version, and machines may share the folder.
  int driver_version = 0;
  cudaDriverGetVersion(&driver_version);
  std::string key = fmt::format("// CUDA {}", driver_version / 1000);
  for (const char* option : options) {
    key += fmt::format(" {}", option);
  }
  key += "\n" + source;
  for (const Header& header : headers) {
    key += fmt::format("// {}\n{}", header.name, header.text);
  }
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) {
    return run_nvrtc(source, headers, options);
  }
  const std::filesystem::path file = folder / (digest(key) + ".kernel");
  std::string code = read_cached(file, key);
  if (code.empty()) {
    code = run_nvrtc(source, headers, options);
    write_cached(file, key, code);
  }
  return code;
}

}  // namespace fftarena::cuda
