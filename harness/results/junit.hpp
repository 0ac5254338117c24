#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/results/known_failures.hpp"

namespace fftarena {

struct TestCase {
  enum class Result : std::uint8_t { passed, failed, skipped };

  RecordKey key;
  Result result = Result::passed;
  std::string message;
  double seconds = 0;
};

/// A refusal and a known failure are skipped.
TestCase as_test_case(const Record& record, KnownFailures& known);

/// A failure of the command as a whole, so that a file never looks better than the exit code.
TestCase command_failure(const std::string& message);

/// A test suite for each suite, and a class for each variant.
std::string junit_text(const std::vector<TestCase>& cases);

}  // namespace fftarena
