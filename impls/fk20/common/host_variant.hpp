#pragma once

#include "impls/fk20/common/host_ceiling.hpp"
#include "impls/fk20/common/pipeline_variant.hpp"

namespace fftarena::fk20 {

/// What `cpu` and `blst` share. Their usual tables are those of ckzg with a precompute of 8.
class HostVariant : public PipelineVariant {
 public:
  Numbers measure_ceilings(Device* /*device*/) const final { return host_ceilings(); }

 protected:
  static Setting tables() { return tables_setting("96 MiB"); }

  static Resources host_resources(const Problem& problem, const Settings& settings,
                                  WindowLimits limits, const decltype(SumMethod::make)& make) {
    limits.usual_bits = 8;
    limits.usual_bytes = 96 * mebibyte;
    return {{window_bits(problem, settings, limits), make}, 64 * mebibyte};
  }
};

}  // namespace fftarena::fk20
