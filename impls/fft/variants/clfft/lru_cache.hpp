#pragma once

#include <list>
#include <map>
#include <memory>

#include <fftarena/phases.hpp>
#include <fftarena/sizes.hpp>

namespace fftarena::fft {

/// Keeps the values that were asked for most recently, and what hits and misses have cost. A value
/// that is evicted lives on while it is in use.
template <class Key, class Value>
class LruCache {
 public:
  struct Lookup {
    std::shared_ptr<const Value> value;
    bool hit;
  };

  /// With a capacity of 0, every lookup is a miss.
  explicit LruCache(Size capacity) : capacity_(capacity) {}

  /// `make` returns a shared pointer. If it throws, the cache is as it was.
  template <class Make>
  Lookup get(const Key& key, const Make& make) {
    const Stopwatch watch;
    const auto found = places_.find(key);
    const bool hit = found != places_.end();
    if (hit) {
      entries_.splice(entries_.begin(), entries_, found->second);
    } else {
      entries_.emplace_front(key, make());
      places_.emplace(key, entries_.begin());
    }
    Lookup lookup{entries_.front().second, hit};
    for (; std::ssize(entries_) > capacity_; ++evictions_) {
      places_.erase(entries_.back().first);
      entries_.pop_back();
    }
    Tally& tally = hit ? hits_ : misses_;
    ++tally.count;
    tally.seconds += watch.seconds();
    return lookup;
  }

  /// Since it was made. The costs are means, and are absent until there is something to average.
  [[nodiscard]] Numbers metrics() const {
    Numbers result{{"cache_hits", hits_.count},
                   {"cache_misses", misses_.count},
                   {"cache_evictions", evictions_},
                   {"cache_entries", entries_.size()}};
    if (hits_.count > 0) {
      result["cache_hit_seconds"] = hits_.seconds / hits_.count;
    }
    if (misses_.count > 0) {
      result["cache_miss_seconds"] = misses_.seconds / misses_.count;
    }
    return result;
  }

 private:
  struct Tally {
    int count = 0;
    double seconds = 0;
  };
  /// The most recent first.
  using Entries = std::list<std::pair<Key, std::shared_ptr<const Value>>>;

  Size capacity_;
  Entries entries_;
  std::map<Key, typename Entries::iterator> places_;
  Tally hits_;
  Tally misses_;
  int evictions_ = 0;
};

}  // namespace fftarena::fft
