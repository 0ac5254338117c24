#include <catch2/catch_test_macros.hpp>

#include <cmath>
#include <ctime>
#include <random>
#include <set>

#include <fftarena/errors.hpp>

#include "suites/fft/check.hpp"
#include "suites/fft/work_model.hpp"

using namespace fftarena;
using namespace fftarena::fft;

namespace {

using Axes = std::vector<Axis>;

Problem parse(const std::string& text) {
  return parse_problem(text, Precision::f32);
}

std::string random_case(std::mt19937& random) {
  const auto tensor = [&] {
    std::string text;
    for (unsigned i = 0, rank = 1 + random() % 3; i < rank; ++i) {
      text += (i == 0 ? "" : "x") + std::to_string(1 + random() % 5);
      for (unsigned strides = random() % 4 == 0 ? 1 + random() % 2 : 0; strides > 0; --strides) {
        text += ":" + std::to_string(static_cast<int>(random() % 50) - 10);
      }
    }
    return text;
  };
  std::string text{"oi"[random() % 2], "cr"[random() % 2], "fb"[random() % 2]};
  text += tensor();
  return random() % 3 == 0 ? text : text + "*v"[random() % 2] + tensor();
}

/// Every element's place, in C order.
std::vector<Size> places(const std::vector<Dimension>& dimensions) {
  std::vector<Size> result{0};
  for (const auto [length, stride] : dimensions) {
    std::vector<Size> longer;
    for (const Size place : result) {
      for (Size i = 0; i < length; ++i) {
        longer.push_back(place + i * stride);
      }
    }
    result = longer;
  }
  return result;
}

}  // namespace

TEST_CASE("cases mean the layouts that FFTW's bench gives them") {
  const auto check = [](const char* text, const Axes& axes, const Axes& batch) {
    CAPTURE(text);
    CHECK(parse(text).axes == axes);
    CHECK(parse(text).batch == batch);
    CHECK(to_string(parse(text)) == text);
  };
  check("irb64x64*8", {{64, 33, 66}, {64, 1, 1}}, {{8, 2112, 4224}});
  check("orf64x64*8", {{64, 64, 33}, {64, 1, 1}}, {{8, 4096, 2112}});
  check("ocf16v4", {{16, 4, 4}}, {{4, 1, 1}});
  check("ocf16:2:3*4:40:50", {{16, 2, 3}}, {{4, 40, 50}});
  check("irf3x5*2x4", {{3, 6, 3}, {5, 1, 1}}, {{2, 72, 36}, {4, 18, 9}});
  check("orb4x6v2x3", {{4, 24, 36}, {6, 6, 6}}, {{2, 3, 3}, {3, 1, 1}});
}

TEST_CASE("a case has one spelling") {
  for (const auto& [text, key] : std::vector<std::pair<const char*, const char*>>{
           {"256x256", "ocf256x256"},
           {" FRi1K ", "irf1024"},
           {"bdo2m", "ocbd2097152"},
           {"id8", "icf8"},
           {"16*1", "ocf16"},
           {"16:1*4:16:16", "ocf16*4"},
           {"16:4*4:1", "ocf16v4"},
           {"16:2", "ocf16:2:2"},
           {"1:7x8", "ocf1x8"},
           {"8, memory = 256M, OFFSET=3", "ocf8,offset=3,memory=268435456"},
           {"8,offset=0", "ocf8"},
           {"4x8,axes=-1", "ocf8*4"},
           {"16x4,axes=0", "ocf16v4"},
           {"4x8,axes=(1, 0)", "ocf4x8"},
           {"r4x8,axes=[1,0]", "orf8:1:1x4:8:8"},
           {"8x64x5,axes=1", "ocf64:5:5v8:320:320x5"},
           {"2x3x4x5x6,axes=4", "ocf6*2x3x20"},
           {"4,norm=backward", "ocf4"},
           {"b4,norm=forward", "ocb4"},
           {"4,offset=1,NORM=ortho,kind=dft", "ocf4,norm=ortho,offset=1"},
           {"4,kind=dct2", "orf4,kind=dct2"},
           {"b4,kind=dst2,norm=backward", "orf4,kind=dst3,norm=forward"},
           {"4x8:-1:1", "ocf4x8:-1:1"},
           {"1:-5x8", "ocf1x8"},
           {"8*4:0:8", "ocf8*4:0:8"}}) {
    CHECK(to_string(parse(text)) == key);
  }
}

TEST_CASE("any case's key reads back as the same problem") {
  std::mt19937 random(3);
  int valid = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::string text = random_case(random);
    Problem problem;
    try {
      problem = parse(text);
    } catch (const UsageError&) {
      continue;
    }
    ++valid;
    const std::string key = to_string(problem);
    CAPTURE(text, key);
    const Problem again = parse(key);
    REQUIRE((to_string(again) == key && again.axes == problem.axes &&
             again.batch == problem.batch && again.interleaved == problem.interleaved));
  }
  CHECK(valid > 1000);
}

TEST_CASE("the overlap test agrees with listing every place") {
  std::mt19937 random(4);
  int overlapping = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Layout layout{.batch = {}, .axes = {}, .element_bytes = 8};
    for (unsigned rank = 1 + random() % 4; rank > 0; --rank) {
      layout.axes.push_back({Size(1 + random() % 4), Size(random() % 36) - 11});
    }
    const auto all = places(layout.axes);
    const bool repeats = std::set(all.begin(), all.end()).size() < all.size();
    overlapping += repeats ? 1 : 0;
    REQUIRE(strided::overlaps(layout) == repeats);
  }
  CHECK(overlapping > 300);
}

TEST_CASE("limits grow with the root of log N, and double for large primes") {
  CHECK(accuracy_limits(parse("1")).l2 == 3 * 0x1p-23);
  CHECK(accuracy_limits(parse("256x256*7")).l2 == 12 * 0x1p-23);
  CHECK(accuracy_limits(parse_problem("16", Precision::f64)).max == 18 * 0x1p-52);
  CHECK(std::abs(accuracy_limits(parse("13")).l2 / std::sqrt(std::log2(13)) / 0x1p-23 - 3) < 1e-12);
  CHECK(std::abs(accuracy_limits(parse("17")).l2 / std::sqrt(std::log2(17)) / 0x1p-23 - 6) < 1e-12);
}

TEST_CASE("the work model counts each byte once for each trip that it must make") {
  CHECK(least_work(parse("r1024"), Residence::host, false) ==
        Numbers{{"host_copy", 4096 + 513 * 8}});
  CHECK(least_work(parse("1k*2"), Residence::device, true) == Numbers{{"device_copy", 32768}});
  CHECK(least_work(parse("1024x512x512,memory=256M"), Residence::pinned_host, true) ==
        Numbers{{"two_way", 2 * 0x1p31}});
  CHECK(least_work(parse("1k*4,memory=16k"), Residence::pinned_host, true) ==
        Numbers{{"upload", 8192}, {"two_way", 3 * 8192}, {"download", 8192}});
}

TEST_CASE("long lines that interleave are checked at once") {
  const std::clock_t start = std::clock();
  for (int repeat = 0; repeat < 20; ++repeat) {
    CHECK_NOTHROW(parse_problem("1001162:64*4:40:16850", Precision::f32));
    CHECK_THROWS(parse_problem("1001162:64*4:40:16864", Precision::f32));
  }
  CHECK(std::clock() - start < CLOCKS_PER_SEC);
}
