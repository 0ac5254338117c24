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

 private:
  [[nodiscard]] virtual decltype(SumMethod::make) sum_maker() const = 0;

  [[nodiscard]] Resources resources(const Problem& problem,
                                    const VariantContext& context) const final {
    return {{window_bits(problem, context.settings, 96 * mebibyte, 8), sum_maker()}, 64 * mebibyte};
  }
};

}  // namespace fftarena::fk20
