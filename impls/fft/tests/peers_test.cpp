// The parts of the peers that need no device.

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <random>

#include "impls/fft/variants/clfft/lru_cache.hpp"
#include "impls/fft/variants/vkfft/arrangement.hpp"

using namespace fftarena;
using namespace fftarena::fft;

namespace {

using Cache = LruCache<int, int>;

Cache::Lookup square(Cache& cache, int key) {
  return cache.get(key, [&] { return std::make_shared<int>(key * key); });
}

/// Each level as length, whether it is transformed, and its two pitches; then the members.
std::vector<Size> arranged(const char* text) {
  const auto arrangement = arrange(parse_problem(text, Precision::f32), 4);
  std::vector<Size> numbers;
  if (arrangement) {
    for (const auto& level : arrangement->levels) {
      numbers.insert(numbers.end(),
                     {level.length, level.is_transformed ? 1 : 0, level.in_pitch, level.out_pitch});
    }
    numbers.push_back(arrangement->members);
  }
  return numbers;
}

}  // namespace

TEST_CASE("a key hits exactly when fewer others than the capacity came since its last use") {
  std::mt19937 random(1);
  for (const Size capacity : {0, 1, 3, 8}) {
    Cache cache(capacity);
    std::vector<int> latest_first;
    int hits = 0;
    for (int step = 0; step < 500; ++step) {
      const int key = static_cast<int>(random() % 10);
      const auto place = std::ranges::find(latest_first, key);
      const bool expected = place != latest_first.end() && place - latest_first.begin() < capacity;
      const auto lookup = square(cache, key);
      REQUIRE(lookup.hit == expected);
      REQUIRE(*lookup.value == key * key);
      hits += expected ? 1 : 0;
      std::erase(latest_first, key);
      latest_first.insert(latest_first.begin(), key);
    }
    const Numbers metrics = cache.metrics();
    CHECK(metrics.at("cache_hits") == hits);
    CHECK(metrics.at("cache_misses") == 500 - hits);
    CHECK(metrics.at("cache_entries") == capacity);
    CHECK(metrics.at("cache_evictions") == 500 - hits - capacity);
    CHECK(metrics.contains("cache_hit_seconds") == (hits > 0));
  }
}

TEST_CASE("an evicted value lives while it is in use, and no longer") {
  Cache cache(1);
  auto held = square(cache, 2).value;
  const std::weak_ptr<const int> watcher = held;
  square(cache, 3);
  CHECK(*held == 4);
  held.reset();
  CHECK(watcher.expired());
}

TEST_CASE("a value that cannot be made evicts nothing") {
  Cache cache(1);
  square(cache, 2);
  CHECK_THROWS(cache.get(3, []() -> std::shared_ptr<int> { throw std::runtime_error("no"); }));
  CHECK(square(cache, 2).hit);
  CHECK_FALSE(square(cache, 3).hit);
}

TEST_CASE("problems are arranged as VkFFT wants them") {
  using Numbers = std::vector<Size>;
  CHECK(arranged("6x8*3") == Numbers{8, 1, 8, 8, 6, 1, 48, 48, 3});
  CHECK(arranged("16v4") == Numbers{4, 0, 4, 4, 16, 1, 64, 64, 1});
  CHECK(arranged("orf16384*4") == Numbers{16384, 1, 16384, 8193, 4});
  CHECK(arranged("irb6x7") == Numbers{7, 1, 4, 8, 6, 1, 24, 48, 1});
  CHECK(arranged("4:1:1x5:4:6") == Numbers{4, 1, 4, 6, 5, 1, 20, 30, 1});
  for (const char* text : {"16:2", "orf16v4", "64*9:16:64", "4:5:1x5:1:4", "2x2x2*2:9x2:19x2:39"}) {
    CHECK(arranged(text).empty());
  }
}
