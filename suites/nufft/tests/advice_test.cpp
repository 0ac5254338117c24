#include "suites/nufft/advise/advice.hpp"

#include <catch2/catch_test_macros.hpp>

#include "suites/nufft/advise/printing.hpp"

namespace {

using namespace fftarena;
using namespace fftarena::nufft;

Option timed(const std::string& variant, double error, double setting, double execution) {
  Measurement measurement{"", variant, "ok", "", {{"setpts", setting}, {"execute", execution}}, {}};
  measurement.timings["execute"] = {execution, 0.01};
  measurement.error = error;
  return {measurement, Precision::f32, 0};
}

/// The tolerances that a variant tries, if its error is `ratio` times its tolerance.
std::vector<double> search(double needed, double ratio) {
  std::vector<Option> tried;
  std::vector<double> tolerances;
  while (const auto tolerance = next_tolerance(tried, {needed, 1})) {
    tried.push_back(timed("", ratio * *tolerance, 1, 1));
    tolerances.push_back(*tolerance);
  }
  return tolerances;
}

std::string winner(const std::vector<Option>& options, const Need& need) {
  const Advice advice = advise(options, need, "execute");
  return advice.best ? advice.best->measurement.variant : "";
}

}  // namespace

TEST_CASE("the search ends where the needed error is crossed") {
  CHECK(search(1e-4, 0.5) == std::vector{1e-4, 3e-4});
  CHECK(search(1e-4, 0.01) == std::vector{1e-4, 3e-4, 1e-3});
  CHECK(search(1e-4, 4) == std::vector{1e-4, 3e-5, 1e-5});
  CHECK(search(1e-4, 1e9).size() == 5);
  CHECK(search(0.05, 0.01) == std::vector{0.05});
  Option declined = timed("", 0, 0, 0);
  declined.measurement = {"", "", "unsupported", "", {}, {}};
  CHECK(!next_tolerance({declined}, {1e-4, 1}));
}

TEST_CASE("the advice weighs setpts by the executions, among those that are exact enough") {
  std::vector options{timed("sorts", 9e-5, 10, 1), timed("plain", 5e-5, 0, 2),
                      timed("rough", 2e-4, 0, 0.1), timed("wrong", 1e-9, 0, 0.1)};
  options.back().measurement.timings = {};
  CHECK(winner(options, {1e-4, 1}) == "plain");
  CHECK(winner(options, {1e-4, 20}) == "sorts");
  CHECK(winner(options, {6e-5, 20}) == "plain");
  CHECK(winner(options, {1e-3, 20}) == "rough");
  CHECK(winner(options, {1e-5, 1}).empty());
  CHECK(advise(options, {1e-4, 10}, "execute").ties.size() == 1);
  CHECK(advise(options, {1e-4, 20}, "execute").ties.empty());

  options.push_back(timed("disturbed", 1e-5, 0, 0));
  options.back().measurement.timings["execute"] = {50, 0, false, 1};
  CHECK(winner(options, {1e-4, 20}).empty());
  options.back().measurement.timings["execute"].min_seconds = 40;
  CHECK(winner(options, {1e-4, 20}) == "sorts");
}

TEST_CASE("the table keeps the error of a measurement whose time is unreliable") {
  Option shaky = timed("shaky", 7.5e-5, 1, 1);
  shaky.measurement.status = "unreliable";
  shaky.measurement.seconds = {};
  shaky.measurement.timings["execute"].is_reliable = false;
  shaky.measurement.timings["end_to_end"] = shaky.measurement.timings["execute"];
  CHECK(advice_text({{1e-4, 1}, {shaky}}).find("7.5e-05") != std::string::npos);
}
