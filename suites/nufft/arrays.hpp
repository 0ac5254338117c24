#pragma once

// Copies an input into the problem's arrays, and checks that a variant left them unchanged.

#include <fftarena/array_workload.hpp>
#include <fftarena/nufft/variant.hpp>

#include "suites/nufft/data.hpp"

namespace fftarena::nufft {

/// The points' axes, the targets' axes, the input and the output.
std::vector<ArraySpec> array_specs(const Problem& problem);

Buffers buffers_at(const Problem& problem, const ArrayPlaces& places);

/// Converts to the problem's precision.
void write_reals(const Problem& problem, std::span<const double> reals, std::byte* to);

/// What an array other than the output should hold.
std::span<const double> contents(const Data& data, int array);

std::optional<std::string> changed_input(const Problem& problem, const Data& data,
                                         HostArrays arrays);

/// Writes files that `--input` can read, with names that start with `stem`.
Strings save_data(const Problem& problem, const Data& data, const std::string& stem);

}  // namespace fftarena::nufft
