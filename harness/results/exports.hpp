#pragma once

#include "harness/core/text_file.hpp"
#include "harness/results/stored_run.hpp"

namespace fftarena {

/// A row for each record, with the same columns whatever its suite. Each of the `phases` adds a
/// column PHASE_seconds.
void write_csv(const StoredRun& run, const std::vector<std::string>& phases, const TextSink& write);

/// Google Benchmark's JSON, with a repetition for each sample of `execute`, and their median.
void write_benchmark_json(const StoredRun& run, const TextSink& write);

}  // namespace fftarena
