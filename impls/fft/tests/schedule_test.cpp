#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <complex>
#include <random>

#include <fmt/format.h>

#include <fftarena/errors.hpp>

#include "impls/fft/kernels/decomposed/planner.hpp"
#include "impls/fft/kernels/strides.hpp"
#include "impls/fft/variants/transform_of.hpp"

using namespace fftarena;
using namespace fftarena::kernels::fft;
using namespace fftarena::kernels::fft::decomposed;
using fftarena::fft::parse_problem;
using fftarena::fft::Problem;

namespace {

/// As a library might have it: a workspace of some chunks' size.
Schedule schedule_of(const Problem& problem, Size work_chunks) {
  const auto extra = [=](const Schedule& schedule) { return work_chunks * schedule.buffer_bytes; };
  return plan_schedule(transform_of(problem), {problem.memory.value_or(0), extra});
}

/// Whether a pass's transfers touch each element of a contiguous array once.
bool covers_once(const ChunkedPass& pass, bool uploads, Size elements) {
  std::vector<int> visits(elements);
  for (Size chunk = 0; chunk < pass.chunks(); ++chunk) {
    const Transfer transfer = uploads ? pass.upload(chunk) : pass.download(chunk);
    for (Size i = 0; i < element_count(transfer.axes); ++i) {
      const Offsets offsets = offsets_at(transfer.axes, i);
      ++visits.at(transfer.host_offset + (uploads ? offsets.in : offsets.out));
      if ((uploads ? offsets.out : offsets.in) >= pass.chunk_elements()) {
        return false;
      }
    }
  }
  return std::ranges::count(visits, 1) == elements;
}

}  // namespace

TEST_CASE("twiddle factors are right to the last bit or so, at any order") {
  std::mt19937_64 random(1);
  long double worst = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Size order = 1 + static_cast<Size>(random() >> (24 + random() % 38));
    const Size power = static_cast<Size>(random() % (2 * order)) - order;
    const auto [real, imag] = twiddle_factor(power, order);
    const auto exact = std::polar(1.0L, 2 * std::numbers::pi_v<long double> * power / order);
    worst = std::max(worst, std::abs(std::complex<long double>(real, imag) - exact));
  }
  CHECK(worst < 0x1p-52L);
}

TEST_CASE("large problems take two overlapped passes with long rows") {
  for (const char* text :
       {"ocf1024x512x512,memory=256M", "ocf600x600x600,memory=256M", "ocf8x8192x4096,memory=128M",
        "ocf256m,memory=256M", "icf4096x4096x1024,memory=1G"}) {
    CAPTURE(text);
    const Problem problem = parse_problem(text, Precision::f32);
    const Schedule schedule = schedule_of(problem, 0);
    CHECK(schedule.passes.size() == 2);
    CHECK(schedule.slots == 4);
    CHECK(schedule.scratch_bytes == 0);
    for (const ChunkedPass& pass : schedule.passes) {
      CHECK(pass.source_row() * problem.complex_bytes() >= 512);
      CHECK(pass.target_row() * problem.complex_bytes() >= long_row_bytes);
    }
  }
}

TEST_CASE("an array larger than the card needs no second one on the host") {
  const Problem problem = parse_problem("icf2048x2048x2560,memory=70G", Precision::f32);
  const Schedule schedule = schedule_of(problem, 1);
  CHECK(schedule.passes.size() == 2);
  CHECK(schedule.scratch_bytes == 0);
  CHECK(schedule.kept_elements > Size{1} << 33);
}

TEST_CASE("a transfer is cut into a few boxes, each on one side of the kept elements") {
  // A box of 3 x 4 x 5, from [1, 2, 3] of an array of 6 x 7 x 9.
  const Transfer whole{63 + 18 + 3, {{4, 9, 5}, {3, 63, 20}, {5, 1, 1}}};
  for (Size kept = 0; kept <= 378; ++kept) {
    const auto boxes = split_upload(whole, kept);
    REQUIRE(boxes.size() <= 6);
    std::vector<int> visits(60);
    for (const Transfer& box : boxes) {
      for (Size i = 0; i < element_count(box.axes); ++i) {
        const Offsets offsets = offsets_at(box.axes, i);
        const Size place = box.buffer_offset + offsets.out;
        const Size expected = whole.host_offset + place / 20 * 63 + place / 5 % 4 * 9 + place % 5;
        REQUIRE(box.host_offset + offsets.in == expected);
        REQUIRE(box.is_kept == (expected < kept));
        ++visits.at(place);
      }
    }
    REQUIRE(std::ranges::count(visits, 1) == 60);
  }
}

TEST_CASE("what fits the budget takes one pass") {
  for (const char* text : {"ocf512x512x512,memory=2G", "icf256x256*4096,memory=16M"}) {
    const Problem problem = parse_problem(text, Precision::f32);
    CHECK(schedule_of(problem, 0).passes.size() == 1);
  }
}

TEST_CASE("any budget that holds the largest prime is met, and every element travels once a pass") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 250; ++trial) {
    const auto length = [&] { return 1 + random() % (trial % 2 == 0 ? 12 : 30); };
    const std::array shapes{fmt::format("{}", length() * length() * length()),
                            fmt::format("{}x{}", length() * length(), length()),
                            fmt::format("{}x{}x{}", length(), length(), length())};
    Problem problem =
        parse_problem(fmt::format("{}{}{}{}", "oi"[random() % 2], shapes.at(trial % 3),
                                  "*v"[random() % 2], 1 + random() % 3),
                      Precision::f64);
    const Size work_chunks = trial % 4 == 0 ? 2 : 0;
    const Size least = (1 + work_chunks) * problem.largest_prime_factor() * problem.complex_bytes();
    const Size bytes = least << random() % 10;
    problem.memory = bytes;
    CAPTURE(to_string(problem), work_chunks);
    REQUIRE_NOTHROW(check_largest_prime(transform_of(problem), bytes));

    const Schedule schedule = schedule_of(problem, work_chunks);
    REQUIRE(schedule.all_buffer_bytes() + work_chunks * schedule.buffer_bytes <= bytes);
    for (const ChunkedPass& pass : schedule.passes) {
      REQUIRE(pass.chunk_elements() * problem.complex_bytes() <= schedule.buffer_bytes);
      REQUIRE(covers_once(pass, true, problem.input().count()));
      REQUIRE(covers_once(pass, false, problem.input().count()));
    }

    problem.memory = least - 1;
    REQUIRE_THROWS_AS(schedule_of(problem, work_chunks), Unsupported);
  }
}
