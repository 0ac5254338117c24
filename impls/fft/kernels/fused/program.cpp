#include "impls/fft/kernels/fused/program.hpp"

#include "impls/fft/kernels/fused/tables.hpp"

namespace fftarena::kernels::fft::fused {
namespace {

template <class Real>
auto kernel_for(int sign) {
  return sign < 0 ? start_kernel<Real, -1> : start_kernel<Real, +1>;
}

}  // namespace

Program::Program(const Shape& shape, const Route& route, int sign, Context& context)
    : start_(shape.complex_bytes == 8 ? kernel_for<float>(sign) : kernel_for<double>(sign)) {
  const int sm_count = cuda::attribute(cudaDevAttrMultiProcessorCount);
  Size counter_bytes = 0;
  const int thread_bits = route.tile_bits - register_bits(shape.complex_bytes);
  std::vector<Size> first_counters;
  for (const Launch& launch : route.launches) {
    const Tables tables(shape, launch);
    LaunchCode code = tables.code;
    std::array memory{Buffer::copy_of(context, tables.rows), Buffer::copy_of(context, tables.tiles),
                      shape.complex_bytes == 8
                          ? Buffer::copy_of(context, tables.twiddles<float>(sign))
                          : Buffer::copy_of(context, tables.twiddles<double>(sign))};
    code.rows = memory[0].data<ThreadPart>();
    for (int i = 0; i < code.pass_count; ++i) {
      code.passes[i].tiles = memory[1].data<TilePart>() + (i << code.unit_tiles);
    }
    code.twiddles = memory[2].data();
    // An SM's registers hold as many threads as the largest block has.
    const Blocks blocks{std::min(sm_count << (max_thread_bits - thread_bits), code.tile_count),
                        1 << thread_bits, exchange_offset(code.row_count) + tables.exchange_bytes};
    // With a shorter lead, the second pass waits. With a longer one, L2 has more to hold.
    const int lead = (1 << code.slab_tiles) + blocks.count * 7 / 10;
    code.lead = code.pass_count == 2 ? std::min(lead, code.tile_count) : code.tile_count;
    const bool takes_from_counter = code.pass_count * code.tile_count > blocks.count;
    first_counters.push_back(takes_from_counter ? counter_bytes : -1);
    const int slabs = code.pass_count == 2 ? code.tile_count >> code.slab_tiles : 0;
    counter_bytes += takes_from_counter ? Size{sizeof(int)} * (1 + slabs) : 0;
    steps_.push_back({code, blocks, launch.stores, std::move(memory)});
  }
  counters_ = Buffer(context, counter_bytes);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    steps_[i].code.counters = first_counters[i] < 0
                                  ? nullptr
                                  : reinterpret_cast<int*>(counters_.data() + first_counters[i]);
  }
}

Size Program::bytes(const Shape& shape, const Route& route) {
  Size total = 0;
  for (const Launch& launch : route.launches) {
    const Tables tables(shape, launch);
    total += static_cast<Size>(tables.rows.size() * sizeof(ThreadPart) +
                               tables.tiles.size() * sizeof(TilePart) +
                               (1 + tables.code.tile_count) * sizeof(int)) +
             (tables.twiddle_count() + 1) * shape.complex_bytes;
  }
  return total;
}

void Program::run(const void* input, void* output, void* workspace, cudaStream_t stream) const {
  if (counters_.bytes() > 0) {
    cuda::fill_with_zeros(counters_.data(), counters_.bytes(), stream);
  }
  // By `Store`. No pass writes the input.
  const std::array arrays{const_cast<void*>(input), output, workspace};
  for (const Step& step : steps_) {
    LaunchCode code = step.code;
    for (int i = 0; i < code.pass_count; ++i) {
      code.passes[i].from = arrays[static_cast<int>(step.stores[i])];
      code.passes[i].to = arrays[static_cast<int>(step.stores[i + 1])];
    }
    if (code.pass_count == 2) {
      code.passes[0].streams_reads = code.passes[0].from != code.passes[0].to;
      code.passes[1].streams_writes = true;
    }
    start_(code, step.blocks, stream);
  }
}

}  // namespace fftarena::kernels::fft::fused
