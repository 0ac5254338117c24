#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace fftarena::reference::nufft {

using Index = std::int64_t;
/// One vector for each axis, slowest axis first.
template <class Value>
using PerAxis = std::vector<std::vector<Value>>;

/// All threads fault the pages in, since one thread would take seconds for a large grid.
template <class Value>
std::vector<Value> zeros(Index count) {
  constexpr std::size_t huge_page = 2 << 20;
  std::vector<Value> values;
  values.reserve(count);
  void* start = values.data();
  if (std::size_t room = count * sizeof(Value);
      std::align(huge_page, huge_page, start, room) != nullptr) {
    // Advice only, so a failure does no harm.
    madvise(start, room / huge_page * huge_page, MADV_HUGEPAGE);
#pragma omp parallel for
    for (std::size_t byte = 0; byte < room; byte += 4096) {
      static_cast<volatile char*>(start)[byte] = 0;
    }
  }
  values.resize(count);
  return values;
}

template <class Value>
std::vector<Value> pick(const std::vector<Value>& values, std::span<const Index> positions) {
  std::vector<Value> picked(positions.size());
  std::ranges::transform(positions, picked.begin(), [&](Index i) { return values[i]; });
  return picked;
}

template <class Value>
PerAxis<Value> pick_points(const PerAxis<Value>& all, std::span<const Index> positions) {
  PerAxis<Value> picked;
  for (const auto& axis : all) {
    picked.push_back(pick(axis, positions));
  }
  return picked;
}

}  // namespace fftarena::reference::nufft
