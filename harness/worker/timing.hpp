#pragma once

#include <functional>
#include <vector>

namespace fftarena {

/// The one timing loop: Google Benchmark calls `sample` `count` times, and each call returns the
/// seconds that it measured. An exception from `sample` ends the loop and reaches the caller.
std::vector<double> collect_samples(int count, const std::function<double()>& sample);

/// The seconds that this thread takes for a fixed piece of arithmetic. It tells a slow host from a
/// slow variant. Results are compared by it, so the piece must stay the same in every version.
double host_pace();

double median(std::vector<double> values);

}  // namespace fftarena
