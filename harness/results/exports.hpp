#pragma once

#include "harness/core/text_file.hpp"
#include "harness/results/stored_run.hpp"

namespace fftarena {

/// A row for each record, under the same columns whatever the suite.
void write_csv(const StoredRun& run, const TextSink& write);

/// Google Benchmark's JSON, with a repetition for each sample of `execute`, and their median.
void write_benchmark_json(const StoredRun& run, const TextSink& write);

}  // namespace fftarena
