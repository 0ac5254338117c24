#include "harness/opencl/gate.hpp"

#include <chrono>

namespace fftarena::opencl {

Gate::Gate(cl_context context, cl_command_queue queue, double timeout_seconds) {
  auto owned = create("making an event", clCreateUserEvent, context);
  cl_event event = owned.get();
  check(clRetainEvent(event), "keeping an event");
  const Owned<cl_event> for_the_barrier(event);
  has_held_ = std::async(std::launch::async, [owned = std::move(owned),
                                              opened = opening_.get_future(), timeout_seconds] {
    const auto status = opened.wait_for(std::chrono::duration<double>(timeout_seconds));
    check(clSetUserEventStatus(owned.get(), CL_COMPLETE), "opening the gate");
    return status == std::future_status::ready;
  });
  check(clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr), "closing the gate");
}

bool Gate::open() {
  opening_.set_value();
  return has_held_.get();
}

}  // namespace fftarena::opencl
