#pragma once

#include <fftarena/runtime/context.hpp>
#include <fftarena/runtime/cuda.hpp>

#include "impls/fk20/kernels/link.hpp"

namespace fftarena::kernels::fk20 {

class CudaLink final : public Link {
 public:
  explicit CudaLink(Context& context) : context_(context) {}

  [[nodiscard]] bool is_on_host(const void* array) const override {
    cudaPointerAttributes attributes{};
    cuda::check(cudaPointerGetAttributes(&attributes, array), "looking up a pointer");
    return attributes.type == cudaMemoryTypeHost;
  }

  void copy(const Copy& rows) override { copy_on(context_.stream(), rows); }

  void copy_beside(const Copy& rows) override {
    event_.record(context_.stream());
    event_.precede(side_.get());
    copy_on(side_.get(), rows);
  }

  void join() override {
    event_.record(side_.get());
    event_.precede(context_.stream());
  }

 private:
  static void copy_on(cudaStream_t stream, const Copy& rows) {
    cuda::check(cudaMemcpy2DAsync(rows.to, rows.to_pitch, rows.from, rows.from_pitch, rows.bytes,
                                  rows.rows, cudaMemcpyDefault, stream),
                "a copy");
  }

  Context& context_;
  cuda::Stream side_;
  cuda::Event event_;
};

}  // namespace fftarena::kernels::fk20
