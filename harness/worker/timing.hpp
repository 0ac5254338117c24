#pragma once

#include <functional>
#include <vector>

namespace fftarena {

/// The one timing loop: Google Benchmark calls `sample` `count` times, and each call returns the
/// seconds that it measured. An exception from `sample` ends the loop and reaches the caller.
std::vector<double> collect_samples(int count, const std::function<double()>& sample);

double median(std::vector<double> values);

}  // namespace fftarena
