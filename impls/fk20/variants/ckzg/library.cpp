#include "impls/fk20/variants/ckzg/library.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include <fftarena/runtime/shared_library.hpp>

namespace fftarena::fk20 {
namespace {

namespace fs = std::filesystem;

constexpr const char* variable = "FFTARENA_CKZG";
constexpr std::string_view known_versions = "2.1.";

fs::path find_extension() {
  constexpr const char* name = "ckzg.*.so";
  if (const fs::path given = environment_variable(variable); !given.empty()) {
    const fs::path file = find_file(given / name);
    return fs::absolute(file.empty() ? given : file);
  }
  fs::path file = find_in_packages(name);
  for (const char* environment : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const fs::path prefix = environment_variable(environment);
        file.empty() && !prefix.empty()) {
      const fs::path python = find_file(prefix / "lib/python3.*");
      file = python.empty() ? "" : find_file(python / "site-packages" / name);
    }
  }
  if (!file.empty()) {
    return file.lexically_normal();
  }
  throw std::runtime_error(fmt::format(
      "ckzg is not installed; `pip install ckzg=={}7` beside fftarena's wheel, or give the folder "
      "that holds its Python package in {}",
      known_versions, variable));
}

CkzgLibrary load() {
  const fs::path file = find_extension();
  const SharedLibrary stand_ins(library_folder() / "fftarena/ckzg-python-stand-ins.so",
                                RTLD_NOW | RTLD_GLOBAL);
  // Python's functions stay unbound.
  const SharedLibrary extension(file, RTLD_LAZY | RTLD_LOCAL);

  CkzgLibrary library{};
  const std::string facts = find_file(file.parent_path() / "ckzg-*.dist-info").stem();
  if (facts.empty()) {
    extension.refuse("its version is unknown, since no ckzg-VERSION.dist-info is beside it");
  }
  library.version = facts.substr(facts.find('-') + 1);
  if (!library.version.starts_with(known_versions)) {
    extension.refuse(fmt::format("it is version {}, and only the interface of {}x is known",
                                 library.version, known_versions));
  }
  const auto bind = [&]<class Function>(Function*& function, const std::string& name) {
    function = extension.function<Function>(name);
  };
  bind(library.load_setup, "load_trusted_setup");
  bind(library.free_setup, "free_trusted_setup");
  bind(library.compute, "compute_cells_and_kzg_proofs");
  bind(library.recover, "recover_cells_and_kzg_proofs");
  bind(library.verify, "verify_cell_kzg_proof_batch");
  return library;
}

}  // namespace

const CkzgLibrary& CkzgLibrary::get() {
  static const CkzgLibrary library = load();
  return library;
}

}  // namespace fftarena::fk20
