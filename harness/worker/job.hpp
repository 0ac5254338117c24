#pragma once

#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace fftarena {

/// Takes each entry of a job through its trial, and sends one record for each.
void run_job(const Job& job, const Channel& parent);

}  // namespace fftarena
