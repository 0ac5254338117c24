// Shows the routes that the mixed-radix kernel would take on an H100, and times the planner and
// NVRTC on the best. It needs no GPU. It writes each launch's source and machine code to FOLDER.
//
//   compile_check FOLDER f32|f64 ocf|ocb|orf|orb BATCH LENGTH...

#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fftarena/runtime/clock.hpp>

#include "impls/fft/kernels/mixed/loader.hpp"
#include "impls/fft/tests/mixed_cases.hpp"

namespace {

using namespace fftarena;
using namespace fftarena::kernels::fft;

std::string describe(const mixed::Route& route) {
  std::string text = fmt::format("{:.0f} us:", route.cost);
  for (const mixed::Launch& launch : route.launches) {
    text += fmt::format(" [{} x {} threads, {} on an SM", launch.block.cluster,
                        launch.block.threads, launch.block.per_sm);
    for (std::size_t i = 0; i < launch.passes.size(); ++i) {
      text += launch.stores[i].kind == mixed::Store::ring ? " | ring |" : " |";
      for (const mixed::Factor& factor : launch.passes[i].factors) {
        text += fmt::format(" {}", fmt::join(factor.radices, "*"));
      }
      text += fmt::format(" by {}", mixed::length_of(launch.passes[i].spectators));
    }
    text += "]";
  }
  return text;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  std::vector<Size> lengths;
  for (std::size_t i = 5; i < words.size(); ++i) {
    lengths.push_back(std::stoll(words[i]));
  }
  if (lengths.empty()) {
    throw std::runtime_error("usage: compile_check FOLDER f32|f64 ocf|ocb|orf|orb BATCH LENGTH...");
  }
  const Transform transform = mixed::contiguous(
      words[3], lengths, std::stoll(words[4]), words[2] == "f64" ? Precision::f64 : Precision::f32);
  const Stopwatch watch;
  const std::vector<mixed::Route> routes = mixed::find_routes(transform, mixed::h100, 8);
  std::vector<mixed::LaunchCode> codes;
  for (const mixed::Launch& launch : routes.at(0).launches) {
    codes.emplace_back(launch, transform.sign, false);
  }
  const double planning = 1e3 * watch.seconds();
  for (std::size_t i = 0; i < codes.size(); ++i) {
    std::ofstream(fmt::format("{}/{}.cu", words[1], i)) << codes[i].source();
    std::ofstream(fmt::format("{}/{}.cubin", words[1], i)) << mixed::compile_kernel(codes[i], 90);
  }
  fmt::print("planner {:.1f} ms, compiler {:.1f} ms\n", planning, 1e3 * watch.seconds() - planning);
  for (const mixed::Route& route : routes) {
    fmt::print("{}\n", describe(route));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
