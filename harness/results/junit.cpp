#include "harness/results/junit.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include <fftarena/text.hpp>

#include "harness/results/markup.hpp"

namespace fftarena {
namespace {

using Result = TestCase::Result;

/// Jenkins takes all before a class name's last dot for the package, so a variant's own dots become
/// underscores. GitLab keeps one test for each class and name, so the name then spells it out.
std::string test_attributes(const RecordKey& key) {
  std::string class_name = key.variant;
  std::ranges::replace(class_name, '.', '_');
  std::string name(trim(key.case_key + ' ' + key.precision));
  if (class_name != key.variant) {
    name += " (" + key.variant + ')';
  }
  return fmt::format(R"(classname="{}" name="{}")", xml_text(key.suite + '.' + class_name),
                     xml_text(name));
}

struct Totals {
  std::array<int, 3> counts{};
  double seconds = 0;

  void add(const TestCase& test) {
    ++counts.at(static_cast<std::size_t>(test.result));
    seconds += test.seconds;
  }

  [[nodiscard]] std::string attributes() const {
    const auto [passed, failed, skipped] = counts;
    return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.9f}")",
                       passed + failed + skipped, failed, skipped, seconds);
  }
};

struct TestSuite {
  std::string body;
  Totals totals;

  void add(const TestCase& test) {
    totals.add(test);
    body +=
        fmt::format(R"(    <testcase {} time="{:.9f}")", test_attributes(test.key), test.seconds);
    if (test.result != Result::passed) {
      body += fmt::format("><{0} message=\"{1}\">{1}</{0}></testcase>\n",
                          test.result == Result::failed ? "failure" : "skipped",
                          xml_text(test.message));
    } else if (!test.message.empty()) {
      body += fmt::format("><system-out>{}</system-out></testcase>\n", xml_text(test.message));
    } else {
      body += "/>\n";
    }
  }
};

}  // namespace

TestCase as_test_case(const Record& record, KnownFailures& known) {
  if (record.is_ok()) {
    const auto& unreliable = record.times.unreliable;
    return {record.key, Result::passed, unreliable ? "its time is unreliable: " + *unreliable : "",
            unreliable ? 0 : record.execute().value_or(0)};
  }
  if (!record.is_failure()) {
    return {record.key, Result::skipped, record.outcome_text()};
  }
  if (const std::string* excuse = known.excuse(record.key)) {
    return {record.key, Result::skipped,
            fmt::format("known ({}): {}", *excuse, record.outcome_text())};
  }
  return {record.key, Result::failed, record.outcome_text()};
}

TestCase command_failure(const std::string& message) {
  return {{"fftarena", message, "", "command"}, Result::failed, message};
}

std::string junit_text(const std::vector<TestCase>& cases) {
  std::map<std::string, TestSuite> suites;
  Totals totals;
  for (const TestCase& test : cases) {
    suites[test.key.suite].add(test);
    totals.add(test);
  }
  std::string text =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"fftarena\" {}>\n",
                  totals.attributes());
  for (const auto& [name, suite] : suites) {
    text += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(name),
                        suite.totals.attributes(), suite.body);
  }
  return text + "</testsuites>\n";
}

}  // namespace fftarena
