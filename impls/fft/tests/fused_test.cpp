#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include "impls/fft/kernels/fused/tables.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

/// Calls `visit(shape, launch, tile_bits)` for some of the launches of many shapes.
template <class Visit>
void for_random_launches(const Visit& visit) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same cases each time
  const auto below = [&](std::size_t end) { return static_cast<int>(random() % end); };
  for (int i = 0; i < 400; ++i) {
    Shape shape{.complex_bytes = i % 2 == 0 ? 8 : 16};
    int left = below(27);
    for (int axis = 0; axis < 3; ++axis) {
      shape.bits[axis] = axis == i % 3 ? left : below(left + 1);
      left -= shape.bits[axis];
    }
    const int tile_bits = register_bits(shape.complex_bytes) + 5 + below(5);
    CAPTURE(shape.bits, shape.complex_bytes, tile_bits);
    const auto routes = find_routes(shape, below(2) == 0, tile_bits, 16 * mebibyte);
    for (const Launch& launch : routes[below(routes.size())].launches) {
      visit(shape, launch, tile_bits);
    }
  }
}

/// How many different values `offset / unit % modulus` takes on the first `lanes`.
std::size_t spread(const ThreadPart* row, int ThreadPart::* side, int lanes, Size unit,
                   Size modulus) {
  std::set<Size> seen;
  for (int lane = 0; lane < lanes; ++lane) {
    seen.insert(row[lane].*side / unit % modulus);
  }
  return seen.size();
}

const Route& cheapest(const std::vector<Route>& routes) {
  return *std::ranges::min_element(routes, {}, &Route::cost);
}

}  // namespace

TEST_CASE("exchanges have no bank conflicts, and device memory moves in half lines at least") {
  for_random_launches([](const Shape& shape, const Launch& launch, int tile_bits) {
    const Tables tables(shape, launch);
    const int lanes = 1 << line_bits(shape.complex_bytes);
    REQUIRE(exchange_offset(tables.code.row_count) + tables.exchange_bytes <=
            max_shared_bytes(shape.complex_bytes << tile_bits));
    for (int i = 0; i < tables.code.pass_count; ++i) {
      const PassCode& pass = tables.code.passes[i];
      const auto row = [&](Size round) {
        return &tables.rows[(pass.first_row + round) * row_length];
      };
      const int last = pass.round_count - 1;
      REQUIRE(spread(row(0), &ThreadPart::read, lanes / 2, lanes / 2, INT32_MAX) == 1);
      REQUIRE(spread(row(last), &ThreadPart::write, lanes / 2, lanes / 2, INT32_MAX) == 1);
      for (int round = 0; round < last; ++round) {
        REQUIRE(std::cmp_equal(
            spread(row(round), &ThreadPart::write, lanes, shape.complex_bytes, lanes), lanes));
        REQUIRE(std::cmp_equal(
            spread(row(round + 1), &ThreadPart::read, lanes, shape.complex_bytes, lanes), lanes));
      }
    }
  });
}

TEST_CASE("a pass that moves its tiles has another array to write to") {
  for_random_launches([](const Shape& shape, const Launch& launch, int /*tile_bits*/) {
    for (std::size_t i = 0; i < launch.passes.size(); ++i) {
      REQUIRE(launch.stores[i + 1] != Store::input);
      REQUIRE((launch.stores[i] != launch.stores[i + 1] || !launch.passes[i].moves(shape)));
    }
  });
}

TEST_CASE("what fits a slab takes one trip through memory, and needs no workspace") {
  for (const PerAxis& bits : {PerAxis{16, 0, 0}, {10, 10, 0}, {9, 7, 0}, {6, 6, 6}, {8, 5, 6}}) {
    const auto routes = find_routes({bits}, false, 12, 16 * mebibyte);
    CHECK(cheapest(routes).launches.size() == 1);
    CHECK(!cheapest(routes).needs_workspace());
  }
  CHECK(cheapest(find_routes({{9, 9, 9}}, true, 13, 16 * mebibyte)).launches.size() == 2);
  CHECK(cheapest(find_routes({{16, 0, 0}}, true, 12, 16 * mebibyte)).needs_workspace());
}

}  // namespace fftarena::kernels::fft::fused
