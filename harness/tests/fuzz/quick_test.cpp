#include <catch2/catch_test_macros.hpp>

#include "harness/tests/fuzz/mutation.hpp"

using namespace fftarena::fuzz;

TEST_CASE("each fuzz target accepts its seeds, and keeps the contract on their mutants") {
  REQUIRE_FALSE(targets().empty());
  for (const auto& entry : targets()) {
    DYNAMIC_SECTION(entry.first) {
      const Target& target = entry.second;
      const Texts seeds = target.seeds();
      for (const std::string& seed : seeds) {
        CAPTURE(seed);
        CHECK_NOTHROW(target.run(seed));
      }
      std::mt19937 random(1);
      int refused = 0;
      for (int run = 0; run < target.quick_runs; ++run) {
        std::string input = seeds[random() % seeds.size()];
        for (int changes = 1 + run % 3; changes > 0; --changes) {
          input = mutated(input, seeds, random);
        }
        CAPTURE(input);
        REQUIRE_NOTHROW(refused += accepts(target, input) ? 0 : 1);
      }
      CHECK(refused > 0);
      CHECK(refused < target.quick_runs);
    }
  }
}
