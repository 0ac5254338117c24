#pragma once

#include "suites/nufft/advise/advice.hpp"

namespace fftarena::nufft {

/// Everything that was tried.
struct Trials {
  Need need;
  std::vector<Option> options = {};
  /// The variants whose search the time limit cut short.
  std::vector<std::string> unfinished = {};
};

std::string advice_text(const Trials& trials);
std::string advice_json(const Trials& trials);

}  // namespace fftarena::nufft
