#include "impls/fk20/common/host_machine.hpp"

#include <fftarena/memory.hpp>
#include <fftarena/phases.hpp>

namespace fftarena::fk20 {

void HostMachine::run(const Job& job) {
  std::visit([&](const auto& work) { for_each(work.items(), work); }, job);
}

void HostMachine::in_phase(const char* name, const std::function<void()>& work) {
  host_phase(phases_, name, work);
}

Numbers HostMachine::time_phases(const std::function<void()>& work) {
  Numbers phases;
  phases_ = &phases;
  work();
  phases_ = nullptr;
  return phases;
}

Owned<std::byte> HostMachine::allocate_bytes(Size bytes) {
  const auto memory = std::make_shared<HostMemory>(bytes);
  return {memory, memory->data()};
}

void HostMachine::write(void* to, std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, static_cast<std::byte*>(to));
}

}  // namespace fftarena::fk20
