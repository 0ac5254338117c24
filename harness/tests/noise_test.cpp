// How noise is told from a difference: in a record's rounds, and in a race's restarts.

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include <unistd.h>

#include <fstream>
#include <random>

#include <fftarena/ranking.hpp>

#include "harness/core/host_load.hpp"
#include "harness/core/statistics.hpp"
#include "harness/run/race_verdict.hpp"
#include "harness/worker/rounds.hpp"

using namespace fftarena;
using Catch::Approx;

namespace {

std::vector<Round> rounds_with_waits(const std::vector<double>& waits) {
  std::vector<Round> rounds;
  rounds.reserve(waits.size());
  for (const double wait : waits) {
    rounds.emplace_back().samples.assign(3, wait > 0.5 ? 4e-2 : 1e-3);
    rounds.back().wait = wait;
  }
  return rounds;
}

/// Each process has a bias of 2%, and one in ten of 20%. A pair has 3% more, and bursts.
std::string simulated_verdict(double ratio, std::size_t races, std::mt19937& random) {
  std::normal_distribution<double> normal;
  RaceTally tally(1.05, races);
  while (tally.verdict() == "inconclusive" && tally.restarts() < 40) {
    const double bias = normal(random) * (random() % 10 == 0 ? 0.2 : 0.02);
    std::vector<TimePair> pairs(15);
    for (TimePair& pair : pairs) {
      const double drift = std::exp(normal(random));
      pair = {
          drift * (random() % 10 == 0 ? 30 : 1),
          drift * ratio * std::exp(bias + 0.03 * normal(random)) * (random() % 10 == 0 ? 30 : 1),
          false};
    }
    tally.add({pairs});
  }
  return tally.verdict();
}

}  // namespace

TEST_CASE("quantiles are those of the printed tables") {
  CHECK(normal_quantile(0.025) == Approx(1.95996).epsilon(1e-5));
  CHECK(student_quantile(0.025, 1) == Approx(12.7062).epsilon(1e-5));
  CHECK(student_quantile(0.025, 2) == Approx(4.30265).epsilon(1e-5));
  CHECK(student_quantile(0.005, 4) == Approx(4.60409).epsilon(1e-5));
  CHECK(student_quantile(0.0005, 9) == Approx(4.78091).epsilon(1e-5));
  CHECK(student_quantile(0.025, 120) == Approx(1.97993).epsilon(1e-5));
}

TEST_CASE("an interval misses the centre as often as it says") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is repeatable
  std::normal_distribution<double> normal;
  for (const int count : {5, 8, 21}) {
    int misses = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> values(count);
      std::ranges::generate(values, [&] { return normal(random); });
      const auto [centre, half_width] = estimate_centre(values, 0.025);
      misses += std::abs(centre) > half_width ? 1 : 0;
    }
    CHECK(misses == Approx(100).margin(35));
  }
}

TEST_CASE("a time stands with one disturbed round, and not with two") {
  const Appraisal one = appraise(rounds_with_waits({0, 0.9, 0, 0.01, 0}), false);
  CHECK(!one.unreliable);
  CHECK(one.uncertainty == Approx(0.0425).margin(0.001));
  const Appraisal two = appraise(rounds_with_waits({0, 0.9, 0, 0.7, 0}), false);
  CHECK(two.unreliable ==
        "in 2 of 5 rounds, other processes ran, and its threads waited for a core 80% of the time");
  CHECK(waiting_text(1.33) == "its threads, added up, waited for a core 133% of the time");
  CHECK(two.has_waited);
}

TEST_CASE("threads that wait on an idle machine are the variant's own way") {
  auto rounds = rounds_with_waits({0.9, 0.9, 0.9, 0.9, 0.9});
  CHECK(appraise(rounds, true).own_waiting == 0.9);
  CHECK(!appraise(rounds, true).unreliable);
  rounds[1].trouble = "it was hot";
  CHECK(appraise(rounds, true).unreliable == "in 5 of 5 rounds, it was hot");
  CHECK(!appraise(rounds, true).has_waited);
}

TEST_CASE("a busy host does not disturb a device's clock") {
  auto rounds = rounds_with_waits({0.4, 0.4, 0.4, 0.4, 0.4});
  std::ranges::for_each(rounds, [](Round& round) { round.depends_on_host = false; });
  CHECK(!appraise(rounds, false).unreliable);
  CHECK(appraise(rounds, false).uncertainty == Approx(0.0142).margin(0.0005));
}

TEST_CASE("times tie within their noise, and an unreliable one may leave nobody the winner") {
  CHECK(are_tied({1, 0.03}, {1.05, 0.04}));
  CHECK(!are_tied({1, 0.03}, {1.06, 0.04}));
  CHECK(could_be_faster({39, 0, false, 0.5}, {1, 0.03}));
  CHECK(!could_be_faster({39, 0, false, 20}, {1, 0.03}));
  CHECK(!could_be_faster({39, 0, true, 0}, {1, 0.03}));
}

TEST_CASE("a race finds 10% through bias and bursts, and raises no false alarm") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is repeatable
  const auto count = [&](double ratio, std::size_t races, const char* verdict) {
    int found = 0;
    for (int trial = 0; trial < 200; ++trial) {
      found += simulated_verdict(ratio, races, random) == verdict ? 1 : 0;
    }
    return found;
  };
  CHECK(count(1.10, 1, "slower") >= 190);
  CHECK(count(1.10, 1, "unchanged") == 0);
  CHECK(count(1.00, 1, "slower") == 0);
  CHECK(count(1.00, 1, "unchanged") >= 190);
  CHECK(count(0.50, 1, "faster") >= 190);
  // Right at the threshold, a verdict is a mistake that the correction for many cases makes rare.
  CHECK(count(1.05, 1, "slower") <= 10);
  CHECK(count(1.05, 100, "slower") <= 1);
}

TEST_CASE("pairs whose threads waited for other processes give no verdict") {
  for (const bool is_idle : {false, true}) {
    RaceTally tally(1.05, 1);
    for (int i = 0; i < 10; ++i) {
      tally.add({std::vector(5, TimePair{8e-3, 8e-3, true}), is_idle});
    }
    CHECK(tally.verdict() == (is_idle ? "unchanged" : "inconclusive"));
    CHECK(tally.is_too_noisy() == !is_idle);
    CHECK(tally.result("base").low.has_value() == is_idle);
  }
}

TEST_CASE("the kernel's files tell of other processes, a hypervisor and a quota") {
  const auto root = std::filesystem::temp_directory_path() / ("load-" + std::to_string(getpid()));
  const auto write = [&](Size idle, Size stolen, int stops) {
    std::filesystem::create_directories(root / "proc");
    std::filesystem::create_directories(root / "sys/fs/cgroup");
    std::ofstream file(root / "proc/stat");
    file << "cpu  0 0 0 0 0 0 0 0 0 0\n";
    for (const int core : usable_cores()) {
      file << "cpu" << core << " 7 0 7 " << idle << " 0 0 0 " << stolen << " 0 0\n";
    }
    std::ofstream(root / "sys/fs/cgroup/cpu.stat")
        << "nr_periods 9\nnr_throttled " << stops << '\n';
  };
  write(0, 0, 3);
  const LoadWatch load(root);
  CHECK(!load.is_otherwise_idle());
  write(1'000'000, 1, 3);
  CHECK(load.is_otherwise_idle());
  CHECK(load.stolen() == 0);
  write(1'000'000, 1'000'000, 4);
  CHECK(load.stolen() > 1);
  CHECK(load.has_met_quota());
  CHECK(!load.is_otherwise_idle());
  std::filesystem::remove_all(root);
  CHECK(!LoadWatch(root).is_otherwise_idle());
}
