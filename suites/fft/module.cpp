#include <dlfcn.h>

#include <fmt/format.h>

#include <fftarena/memory.hpp>
#include <fftarena/module.hpp>
#include <fftarena/notation.hpp>
#include <fftarena/suite.hpp>

#include "reference/fft/dft.hpp"
#include "suites/fft/advise/command.hpp"
#include "suites/fft/input_file.hpp"
#include "suites/fft/presets.hpp"
#include "suites/fft/python_variant.hpp"
#include "suites/fft/sweeps/sweep.hpp"
#include "suites/fft/workload.hpp"

namespace fftarena::fft {
namespace {

std::optional<NpyArray> users_array(const SuiteContext& context) {
  const auto file = context.inputs.find("data");
  return file == context.inputs.end() ? std::nullopt : std::optional(NpyArray(file->second));
}

Method method_for(const Problem& problem, const SuiteContext& context) {
  const std::string& choice = context.options.text("check");
  if (choice == "auto" || problem.is_real_to_real()) {
    return usual_method(problem);
  }
  return choice == "full" ? Method::full : Method::projection;
}

/// A library that is loaded for the whole process takes the place of the reference's own.
void check_reference() {
  void* process = dlopen(nullptr, RTLD_NOW);
  for (const char* symbol : {"fftw_execute_dft", "fftw_plan_guru64_dft", "fftwl_execute_dft"}) {
    Dl_info owner{};
    if (void* address = dlsym(process, symbol);
        address != nullptr && dladdr(address, &owner) != 0) {
      throw std::runtime_error(
          fmt::format("{} would stand in for the reference's FFTW; take it out of LD_PRELOAD, and "
                      "give it to --fftw-library",
                      owner.dli_fname));
    }
  }
}

[[noreturn]] void refuse(const std::string& text, const UsageError& error) {
  // The commas of `axes=0,2` are no mistake, so they get no hint.
  if (plain_spelling(text).find("axes=") != std::string::npos) {
    throw UsageError(fmt::format("cannot use the case '{}': {}", text, error.what()));
  }
  refuse_case(text, error);
}

Scenario read_case(const std::string& text, Precision precision,
                   const std::optional<NpyArray>& array) {
  try {
    return array ? scenario_for_array(parse_syntax(text), *array, precision)
                 : make_scenario(parse_syntax(text), precision);
  } catch (const UsageError& error) {
    if (array && text.empty()) {
      throw;
    }
    refuse(text, error);
  }
}

class FftSuite final : public python::Suite {
 public:
  [[nodiscard]] SuiteInfo info() const override {
    return {
        .name = "fft",
        .description = "DFTs, DCTs and DSTs of rank 1 to 8, complex and real",
        .input_names = {"data"},
        .options = {{.name = "check",
                     .default_value = "auto",
                     .description = "How to judge: full, projection, or auto (by size)",
                     .choices = {"auto", "full", "projection"}}},
        .notation =
            "[FLAGS]SHAPE[*BATCH], slowest axis first. The flags are o or i (out of place, in "
            "place), c or r (complex, real), and f or b (forward, backward); the default is "
            "ocf. An axis may be LENGTH:IN_STRIDE:OUT_STRIDE, or a range. "
            "Keys follow after commas: axes (of the shape, as in NumPy), norm (backward, ortho, "
            "forward), kind (dct1 to dct4, dst1 to dst4), offset and memory.",
        .examples = {{"256x256", "One complex forward 2D transform"},
                     {"'irb64x64*8'", "Eight real backward ones, in place"},
                     {"16v4", "The four columns of a 16 x 4 array"},
                     {"8x64x5,axes=1", "Along the middle axis"},
                     {"32x32,kind=dct2,norm=ortho", "As scipy.fft.dctn(x, norm='ortho')"},
                     {"2^24,memory=64M", "Out of core, through 64 MiB of device memory"},
                     {"2..64k,only=pow2", "A sweep of the powers of two"}},
        .has_half_precision = true};
  }

  [[nodiscard]] Strings libraries() const override { return {{"FFTW", reference::fftw_release()}}; }

  [[nodiscard]] std::vector<PresetEntry> preset(const std::string& name) const override {
    return preset_entries(name);
  }

  [[nodiscard]] std::optional<Sweep> sweep(const std::string& text) const override {
    try {
      return parse_sweep(text);
    } catch (const UsageError& error) {
      refuse(text, error);
    }
  }

  [[nodiscard]] std::vector<Case> resolve(const std::string& text,
                                          const std::vector<Precision>& precisions,
                                          const SuiteContext& context) const override {
    const auto array = users_array(context);
    const auto own = array ? std::optional(array->precision()) : std::nullopt;
    std::vector<Case> cases;
    for (const Precision precision : precisions.empty() ? real_precisions({}, own) : precisions) {
      const Scenario scenario = read_case(text, precision, array);
      const Problem& problem = scenario.problem;
      const Size bytes = host_bytes_needed(problem, method_for(problem, context));
      // What cannot fit is refused for that, without reading it all first.
      if (array && bytes <= total_host_bytes()) {
        check_values(scenario, *array);
      }
      const bool key_has_order = scenario.order == plain_order(problem, problem.interleaved);
      cases.push_back(
          {to_string(problem), precision, bytes, key_has_order ? "" : plain_spelling(text)});
    }
    return cases;
  }

  [[nodiscard]] std::unique_ptr<Workload> workload(const std::string& key, Precision precision,
                                                   const SuiteContext& context) const override {
    auto array = users_array(context);
    const Scenario scenario = read_case(key, precision, array);
    return make_workload(scenario, method_for(scenario.problem, context), context.seed,
                         std::move(array));
  }

  [[nodiscard]] std::vector<Command> commands() const override { return {advise_command()}; }

  [[nodiscard]] std::shared_ptr<const VariantBase> wrap(
      std::shared_ptr<const python::Code> code) const override {
    return python_variant(std::move(code));
  }
};

}  // namespace
}  // namespace fftarena::fft

FFTARENA_MODULE(registry) {
  fftarena::fft::check_reference();
  registry.add_suite(std::make_shared<fftarena::fft::FftSuite>());
}
