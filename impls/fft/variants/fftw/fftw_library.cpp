// A variant for any library with FFTW's interface. This module links no FFTW of its own.
//
// The library's functions have the same names as the reference's, and it may load further files for
// the whole process to see, as MKL does. What keeps the two apart is the harness's promise to a
// loader: a worker to itself, in which the reference has bound all its symbols already.

#include <array>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/module.hpp>
#include <fftarena/runtime/shared_library.hpp>
#include <fftarena/text.hpp>

#include "impls/fft/variants/fftw/fftw_variant.hpp"

namespace fftarena::fft {
namespace {

/// Open for the life of the process.
class Files {
 public:
  explicit Files(const std::vector<std::string>& names) {
    // A later file, such as FFTW's threads, has to find the earlier ones before the reference's.
    const int scope = names.size() > 1 ? RTLD_GLOBAL : RTLD_LOCAL;
    for (const std::string& name : names) {
      if (name.starts_with("libfftw3") && name.find('/') == std::string::npos) {
        throw std::runtime_error(name + " would be fftarena's own FFTW; give the path of yours");
      }
      libraries_.emplace_back(name, RTLD_LAZY | scope);
    }
  }

  /// Only what one of the files defines itself. What it depends on may be the reference's library.
  [[nodiscard]] void* find(const std::string& symbol) const {
    for (const SharedLibrary& library : libraries_) {
      if (void* address = library.find(symbol)) {
        return address;
      }
    }
    return nullptr;
  }

  template <class Function>
  bool bind(Function& function, const std::string& symbol) const {
    function = reinterpret_cast<Function>(find(symbol));
    return function != nullptr;
  }

 private:
  std::vector<SharedLibrary> libraries_;
};

/// All null if the files have nothing of this precision.
template <class Real>
FftwFunctions<Real> bind_functions(const Files& files, const std::string& prefix) {
  FftwFunctions<Real> functions;
  std::vector<std::string> missing;
  const auto need = [&](auto& function, const char* name) {
    if (!files.bind(function, prefix + name)) {
      missing.push_back(prefix + name);
    }
  };
  need(functions.plan_complex, "plan_guru64_dft");
  need(functions.plan_from_real, "plan_guru64_dft_r2c");
  need(functions.plan_to_real, "plan_guru64_dft_c2r");
  need(functions.execute, "execute");
  need(functions.destroy, "destroy_plan");
  if (functions.execute == nullptr && functions.plan_complex == nullptr) {
    return {};
  }
  if (!missing.empty()) {
    throw std::runtime_error(fmt::format("its library lacks {}", fmt::join(missing, ", ")));
  }
  files.bind(functions.plan_real_to_real, prefix + "plan_guru64_r2r");
  files.bind(functions.init_threads, prefix + "init_threads");
  files.bind(functions.use_threads, prefix + "plan_with_nthreads");
  files.bind(functions.limit_planning, prefix + "set_timelimit");
  files.bind(functions.forget_wisdom, prefix + "forget_wisdom");
  return functions;
}

std::string version_of(const Files& files) {
  // MKL's fftw_version tells only which FFTW it imitates.
  if (void (*ask)(char*, int) = nullptr; files.bind(ask, "MKL_Get_Version_String")) {
    std::array<char, 256> text{};
    ask(text.data(), text.size() - 1);
    return std::string(trim(text.data()));
  }
  for (const char* symbol : {"fftw_version", "fftwf_version"}) {
    if (const auto* text = static_cast<const char*>(files.find(symbol))) {
      return {text, strnlen(text, 256)};
    }
  }
  return "of unknown version";
}

/// MKL has code for every processor, and says which it has chosen for this one.
std::string vector_instructions_of(const Files& files) {
  struct MklVersion {
    std::array<int, 4> numbers;
    const char* status;
    const char* build;
    const char* processor;
    const char* platform;
  };
  void (*ask)(MklVersion*) = nullptr;
  if (!files.bind(ask, "MKL_Get_Version")) {
    return fftw_vector_instructions(version_of(files));
  }
  MklVersion version{};
  ask(&version);
  const std::string_view processor = version.processor != nullptr ? version.processor : "";
  for (const char* name : {"AVX10", "AVX-512", "AVX2", "AVX", "SSE4.2"}) {
    if (processor.find(name) != std::string_view::npos) {
      return name;
    }
  }
  return "";
}

/// Where oneAPI, conda, pip and Debian put it.
std::string find_mkl() {
  const std::string pattern = "libmkl_rt.so*";
  std::vector<std::string> folders;
  for (const char* variable : {"MKLROOT", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
    if (const std::string prefix = environment_variable(variable); !prefix.empty()) {
      folders.insert(folders.end(), {prefix + "/lib", prefix + "/lib/intel64"});
    }
  }
  folders.push_back(find_in_packages(pattern).parent_path());
  std::ranges::copy(split(environment_variable("LD_LIBRARY_PATH"), ':'),
                    std::back_inserter(folders));
  folders.insert(folders.end(), {"/opt/intel/oneapi/mkl/latest/lib", "/usr/lib/x86_64-linux-gnu"});
  for (const std::filesystem::path folder : folders) {
    if (const std::filesystem::path file = find_file(folder / pattern); !file.empty()) {
      return file;
    }
  }
  throw std::runtime_error("MKL is not installed; `pip install mkl`, or set MKLROOT");
}

class LoadedVariant final : public FftwLikeVariant {
 public:
  LoadedVariant(std::string name, const std::vector<std::string>& file_names)
      : name_(std::move(name)) {
    const Files files(file_names);
    library_ = {bind_functions<float>(files, "fftwf_"), bind_functions<double>(files, "fftw_")};
    if (library_.f32.execute == nullptr && library_.f64.execute == nullptr) {
      throw std::runtime_error(
          fmt::format("{} defines neither fftw_execute nor fftwf_execute, so it is not FFTW's "
                      "interface; name the file that does",
                      fmt::join(file_names, ":")));
    }
    libraries_ = {{name_, version_of(files)},
                  {vector_instructions_key, vector_instructions_of(files)}};
  }

  [[nodiscard]] VariantInfo info() const override {
    const auto has = [](const auto& functions, const char* precision) -> std::string {
      if (functions.execute == nullptr) {
        return fmt::format("no {}", precision);
      }
      return fmt::format("{} {}", precision,
                         functions.use_threads != nullptr ? "threaded" : "with no thread setting");
    };
    return peer(name_, fmt::format("Through FFTW's interface: {}, {}", has(library_.f32, "f32"),
                                   has(library_.f64, "f64")));
  }

  [[nodiscard]] Strings libraries() const override { return libraries_; }

 private:
  [[nodiscard]] const FftwInterface& library() const override { return library_; }

  std::string name_;
  FftwInterface library_;
  Strings libraries_;
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  registry.set_loader([](const std::string& name, const std::vector<std::string>& files) {
    using namespace fftarena::fft;
    return std::make_shared<LoadedVariant>(name, files.empty() ? std::vector{find_mkl()} : files);
  });
}
