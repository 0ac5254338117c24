#include "impls/fft/fused/program.hpp"

#include "impls/fft/fused/tables.hpp"

namespace fftarena::fft::fused {
namespace {

template <class Real>
auto kernel_for(int sign) {
  return sign < 0 ? start_kernel<Real, -1> : start_kernel<Real, +1>;
}

}  // namespace

Card::Card()
    : processors(cuda::attribute(cudaDevAttrMultiProcessorCount)),
      shared_bytes(cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
      cache_bytes(cuda::attribute(cudaDevAttrL2CacheSize)) {}

Program::Program(const Shape& shape, const Route& route, int sign, const Stores& stores,
                 const Card& card, Device& device)
    : stream_(cuda::stream_of(device)),
      start_(shape.complex_bytes == 8 ? kernel_for<float>(sign) : kernel_for<double>(sign)) {
  const int thread_bits = route.tile_bits - register_bits(shape.complex_bytes);
  std::vector<Size> first_counters;
  for (const Launch& launch : route.launches) {
    const Tables tables(shape, launch);
    LaunchCode code = tables.code;
    std::array memory{copy_to_device(device, tables.rows), copy_to_device(device, tables.tiles),
                      shape.complex_bytes == 8
                          ? copy_to_device(device, tables.twiddles<float>(sign))
                          : copy_to_device(device, tables.twiddles<double>(sign))};
    code.rows = reinterpret_cast<const ThreadPart*>(memory[0].data());
    for (int i = 0; i < code.pass_count; ++i) {
      code.passes[i].from = stores[static_cast<int>(launch.stores[i])];
      code.passes[i].to = stores[static_cast<int>(launch.stores[i + 1])];
      code.passes[i].tiles =
          reinterpret_cast<const TilePart*>(memory[1].data()) + (i << code.unit_tiles);
    }
    if (code.pass_count == 2) {
      code.passes[0].streams_reads = code.passes[0].from != code.passes[0].to;
      code.passes[1].streams_writes = true;
    }
    code.twiddles = memory[2].data();
    // The registers hold as many threads as the largest block has.
    const Blocks blocks{
        std::min(card.processors << (most_thread_bits - thread_bits), code.tile_count),
        1 << thread_bits, exchange_offset(code.row_count) + tables.exchange_bytes};
    // With less, the second pass waits. With more, L2 has more to hold.
    const int lead = (1 << code.slab_tiles) + blocks.count * 7 / 10;
    code.lead = code.pass_count == 2 ? std::min(lead, code.tile_count) : code.tile_count;
    const bool draws_tickets = code.pass_count * code.tile_count > blocks.count;
    first_counters.push_back(draws_tickets ? counter_bytes_ : -1);
    const int slabs = code.pass_count == 2 ? code.tile_count >> code.slab_tiles : 0;
    counter_bytes_ += draws_tickets ? Size{sizeof(int)} * (1 + slabs) : 0;
    steps_.push_back({code, blocks, std::move(memory)});
  }
  counters_ = DeviceMemory(device, counter_bytes_);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    steps_[i].code.counters = first_counters[i] < 0
                                  ? nullptr
                                  : reinterpret_cast<int*>(counters_.data() + first_counters[i]);
  }
}

void Program::run() const {
  if (counter_bytes_ > 0) {
    cuda::fill_with_zeros(counters_.data(), counter_bytes_, stream_);
  }
  for (const Step& step : steps_) {
    start_(step.code, step.blocks, stream_);
  }
}

}  // namespace fftarena::fft::fused
