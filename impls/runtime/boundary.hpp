#pragma once

// For the files that define the C interface. Every function there is one call of `guarded`,
// `create`, `estimate`, `with_plan` or `execute`, so no exception reaches the caller.

#include <fftarena/runtime/plan.hpp>
#include <fftarena/runtime/precision.hpp>

namespace fftarena::kernels {

/// The one place where an exception becomes a status and a message.
fftarena_status guarded(const std::function<void()>& work) noexcept;

/// Throws UsageError for null.
void require(const void* pointer, const char* name);

void copy_struct(void* to, std::size_t known_bytes, const void* given, const char* name);

/// The caller's struct, with zeros for the fields that its version lacks. Null gives all zeros.
template <class Struct>
Struct read_struct(const Struct* given, const char* name) {
  Struct result{};
  copy_struct(&result, sizeof(Struct), given, name);
  return result;
}

/// These throw UsageError. The first takes FFTARENA_F32 or FFTARENA_F64.
Precision read_precision(int precision);
Size read_number(Size value, const char* name, Size min, Size max = INT64_MAX);
int read_sign(int sign);

struct NamedArray {
  const char* name;
  const void* start;
  Size bytes;
};

/// Throws UsageError if they overlap.
void check_apart(const NamedArray& first, const NamedArray& second);

/// Throws Unsupported for FFTARENA_CUDA in a build without CUDA.
std::unique_ptr<Context> make_context(int backend, const fftarena_options* options);

/// Stores what `make` returns, or null if it throws.
fftarena_status create(fftarena_plan** plan, const std::function<fftarena_plan*()>& make);

/// Stores what `count` returns.
fftarena_status estimate(size_t* bytes, const std::function<Size()>& count);

/// Runs `work` when it is this thread's turn, on the plan's device, with the context's stream set.
fftarena_status with_plan(fftarena_plan* plan, std::optional<void*> stream,
                          const std::function<void()>& work);

/// The same, with the workspace bound, and the phases timed if that was asked for.
fftarena_status execute(fftarena_plan* plan, void* stream, const std::function<void()>& work);

/// Throws UsageError for a plan of another suite.
template <class Kind>
Kind& plan_as(fftarena_plan* plan) {
  auto* own = dynamic_cast<Kind*>(plan->plan.get());
  if (own == nullptr) {
    throw UsageError("the plan is for another kind of transform");
  }
  return *own;
}

}  // namespace fftarena::kernels
