#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <ctime>
#include <set>

#include <fftarena/fft/problem.hpp>

#include "suites/fft/sweeps/sweep.hpp"

using namespace fftarena;
using namespace fftarena::fft;
using Catch::Matchers::ContainsSubstring;

namespace {

using Texts = std::vector<std::string>;

Texts expand(const std::string& text) {
  const Sweep sweep = parse_sweep(text).value_or(Sweep{});
  Texts cases;
  for (Size i = 0; i < sweep.count; ++i) {
    cases.push_back(sweep.at(i));
  }
  return cases;
}

}  // namespace

TEST_CASE("smooth and prime lengths agree with factoring") {
  for (const Size first : {1, 2, 1000, 4'000'000}) {
    std::vector<Size> primes;
    std::map<Size, std::vector<Size>> smooth;
    for (Size n = first; n <= first + 3000; ++n) {
      const auto factors = prime_factors(n);
      if (factors.size() == 1) {
        primes.push_back(n);
      }
      for (const Size largest : {2, 3, 5, 7, 11, 13}) {
        if (n == 1 || factors.back() <= largest) {
          smooth[largest].push_back(n);
        }
      }
    }
    CHECK(prime_lengths(first, first + 3000) == primes);
    for (const Size largest : {2, 3, 5, 7, 11, 13}) {
      CHECK(smooth_lengths(first, first + 3000, largest) == smooth[largest]);
    }
  }
}

TEST_CASE("a range stands for each of its lengths") {
  CHECK(expand("ocf256x256,offset=1").empty());
  CHECK(expand("IRB7..9*2,offset=2") ==
        Texts{"irb7*2,offset=2", "irb8*2,offset=2", "irb9*2,offset=2"});
  CHECK(expand("1k..4K, only=pow2") == Texts{"1024", "2048", "4096"});
  CHECK(expand("13..20,only=smooth") == Texts{"13", "14", "15", "16", "18", "20"});
  CHECK(expand("13..20,only=smooth5") == Texts{"15", "16", "18", "20"});
  CHECK(expand("1..12,only=primes") == Texts{"2", "3", "5", "7", "11"});
  CHECK(expand("2..3x5..6") == Texts{"2x5", "2x6", "3x5", "3x6"});
  CHECK(expand("2..3xnx8") == Texts{"2x2x8", "3x3x8"});
  CHECK(expand("8v2..3") == Texts{"8v2", "8v3"});
  CHECK(expand("3..4x10,fill=100") == Texts{"3x10*3", "4x10*2"});
  CHECK(expand("1m,fill=1k") == Texts{"1m*1"});
}

TEST_CASE("most spreads its lengths evenly on a logarithmic scale") {
  CHECK(expand("10..10000,most=4") == Texts{"10", "100", "1000", "10000"});
  CHECK(expand("10..10000,most=4,only=primes") == Texts{"11", "101", "997", "9973"});
  CHECK(expand("4..1k,most=3,only=pow2") == Texts{"4", "64", "1024"});
  CHECK(expand("5..7,most=100") == Texts{"5", "6", "7"});
  CHECK(expand("2..4096m,most=2,only=primes") == Texts{"2", "4294967291"});
}

TEST_CASE("a sweep that cannot be used says why") {
  const std::map<std::string, std::string> faults{
      {"9..3", "must go upwards"},         {"0..3", "must go upwards"},
      {"1..", "expected a range"},         {"1...4", "expected a range"},
      {"1..2..3", "expected a range"},     {"1..99999999999999999999", "overflows"},
      {"1..1m", "250000 cases"},           {"1..4000m,only=primes", "250000 cases"},
      {"1..1000x1..1000", "250000 cases"}, {"24..28,only=primes", "leaves nothing"},
      {"1..9,only=odd", "not 'odd'"},      {"1..9,only=pow2,only=pow2", "given twice"},
      {"1..9,most=0", "at least 1"},       {"8,only=pow2", "goes with a range"},
      {"1..9,seed=1", "goes with random"}, {"1..9*2,fill=1k", "fill sets the batch"},
      {"nx1..9", "expected a flag"},       {"1..9,colour=red", "colour=red"},
      {"random,count=1m", "250000 cases"}};
  for (const auto& [text, cause] : faults) {
    CHECK_THROWS_WITH(parse_sweep(text), ContainsSubstring(cause));
  }
}

TEST_CASE("a sweep's ranges are bounded in number, and narrow ones are searched once") {
  std::string text = "4294967290..4294967291";
  for (int ranges = 1; ranges < 18; ++ranges) {
    text += "x::x::x::*::x::x::"[ranges];
    text += "4294967290..4294967291";
  }
  const std::clock_t start = std::clock();
  CHECK(expand(text + ",most=1000,only=primes").size() == 1);
  CHECK(std::clock() - start < CLOCKS_PER_SEC);
  for (int ranges = 18; ranges < 49; ++ranges) {
    text += "x2..2";
  }
  CHECK_THROWS_WITH(parse_sweep(text + ",only=primes"), ContainsSubstring("more ranges than"));
}

TEST_CASE("random layouts are valid, of every kind, and depend on their seed alone") {
  const Texts cases = expand("random,count=2000,seed=5");
  std::set<std::string> kinds;
  for (const std::string& text : cases) {
    const std::string key = to_string(parse_problem(text, Precision::f32));
    kinds.insert(key.substr(0, 3));
    for (const char mark : {':', 'v', '*', ','}) {
      kinds.insert(key.find(mark) != std::string::npos ? std::string(1, mark) : key.substr(0, 3));
    }
  }
  CHECK(kinds.size() == 8 + 4);
  CHECK(expand("random,count=9,seed=5") == Texts(cases.begin(), cases.begin() + 9));
  CHECK(expand("random,count=9,seed=6") != expand("random,count=9,seed=5"));
  CHECK(expand("random,count=1,offset=7") == Texts{"icb16*3,offset=7"});
  // Baselines hold these.
  CHECK(expand("random,count=2") ==
        Texts{"icb16*3,offset=2", "ocf7:529:576x23:23:24x23:1:1v2:4232:4032"});
}
