// libFuzzer's entry points. It leaves arguments that begin with two dashes to us.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <span>

#include <fmt/format.h>

#include "harness/core/text_file.hpp"
#include "harness/tests/fuzz/mutation.hpp"

namespace fftarena::fuzz {
namespace {

const Target* chosen_target = nullptr;
Texts chosen_seeds;

void read_arguments(std::span<char*> arguments) {
  std::map<std::string, std::string> options;
  for (const std::string_view argument : arguments) {
    const std::size_t equals = argument.find('=');
    options.emplace(argument.substr(0, equals), argument.substr(equals + 1));
  }
  if (options.contains("--list")) {
    for (const auto& [name, target] : targets()) {
      fmt::print("{}\n", name);
    }
    std::exit(0);
  }
  if (!targets().contains(options["--target"])) {
    fmt::print(stderr, "usage: fuzzer --list | --target=NAME [--write-seeds=DIR] [ARGUMENTS]\n");
    std::exit(2);
  }
  chosen_target = &targets().at(options["--target"]);
  chosen_seeds = chosen_target->seeds();
  if (const std::filesystem::path folder = options["--write-seeds"]; !folder.empty()) {
    for (std::size_t i = 0; i < chosen_seeds.size(); ++i) {
      write_document(folder / fmt::format("seed-{}", i), chosen_seeds[i]);
    }
    std::exit(0);
  }
  // This loads any module, which libFuzzer has to know of before it starts.
  accepts(*chosen_target, chosen_seeds.front());
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's
extern "C" {

/// Weak, since `fuzz_tests` has this file too, and no libFuzzer.
[[gnu::weak]] std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  read_arguments({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  accepts(*chosen_target, {data, size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
  std::mt19937 random(seed);
  return random() % 2 == 0 ? LLVMFuzzerMutate(data, size, room)
                           : mutated({data, size}, chosen_seeds, random).copy(data, room);
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace fftarena::fuzz
