#pragma once

// The contract of every parser: any input gives a result or a UsageError with a message, quickly
// and in bounded memory.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fftarena::fuzz {

using Texts = std::vector<std::string>;

struct Target {
  /// Inputs that it accepts.
  std::function<Texts()> seeds;
  std::function<void(std::string_view input)> run;
  /// How many mutants `fuzz_tests` can afford.
  int quick_runs = 2000;
};

/// By name.
std::map<std::string, Target>& targets();

/// As a global variable, it adds a target.
struct Registration {
  Registration(const std::string& name, Target target) { targets()[name] = std::move(target); }
};

/// False if the target refuses the input as the contract says. Any other exception passes through.
bool accepts(const Target& target, std::string_view input);

/// Throws std::logic_error unless a property holds.
void require(bool holds, const std::string& property);

/// For a result that is fed back to its parser, where a refusal is a fault too.
void require_accepted(const std::string& what, const std::function<void()>& parse);

/// A form feed separates the parts of an input that stands for several things. Those that it lacks
/// are empty.
Texts parts_of(std::string_view input, std::size_t count);
std::string joined_parts(const Texts& parts);

/// Writes a file in a folder that lasts as long as the process, and returns its path.
std::string scratch_file(const std::string& name, std::string_view contents);

}  // namespace fftarena::fuzz
