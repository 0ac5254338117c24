// Protection comes in whole pages, and an array seldom ends with one. So the page that it shares
// with its guard is protected too. An access to the array's part of that page opens the page for
// one instruction, by the processor's trap flag. Only x86-64 lets a process set that flag, and
// elsewhere a shared page stays open after its first access.

#include "harness/worker/read_watch.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <map>

#include <fmt/format.h>

namespace fftarena {
namespace {

/// In bytes from an array's start.
struct Protected {
  const WatchedArray* array;
  Size begin;
  Size end;
  /// Updated atomically.
  mutable int steps = 0;

  [[nodiscard]] std::byte* start() const { return array->buffer->data() + begin; }
  void set(int protection) const { mprotect(start(), end - begin, protection); }
};

struct Watch {
  Size page_bytes = sysconf(_SC_PAGESIZE);
  std::vector<Protected> ranges;
  std::atomic<const WatchedArray*> strayed_from = nullptr;
  std::atomic<Size> stray_offset = 0;
  struct sigaction earlier_fault_action{};
  struct sigaction earlier_trap_action{};
};

std::atomic<Watch*> current_watch = nullptr;

/// The pages that this thread has opened for its next instruction, which may touch several.
thread_local std::array<std::byte*, 16> opened_pages;
thread_local std::size_t opened_count = 0;

/// Returns whether the processor can stop after each instruction.
bool set_stepping([[maybe_unused]] void* context, [[maybe_unused]] bool steps) {
#ifdef __x86_64__
  constexpr greg_t trap_flag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = steps ? flags | trap_flag : flags & ~trap_flag;
  return true;
#else
  return false;
#endif
}

void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  Watch& watch = *current_watch;
  auto* address = static_cast<std::byte*>(info->si_addr);
  const auto range = std::ranges::find_if(watch.ranges, [&](const Protected& one) {
    return address >= one.start() && address < one.start() + (one.end - one.begin);
  });
  if (range == watch.ranges.end()) {
    // It is a crash of the variant's own.
    sigaction(SIGSEGV, &watch.earlier_fault_action, nullptr);
    std::raise(SIGSEGV);
    return;
  }
  const Size offset = address - range->array->buffer->data();
  if (const WatchedArray* none = nullptr;
      (offset < 0 || offset >= range->array->buffer->bytes()) &&
      watch.strayed_from.compare_exchange_strong(none, range->array)) {
    watch.stray_offset = offset;
  }
  std::byte* page = address - (offset - range->begin) % watch.page_bytes;
  mprotect(page, watch.page_bytes, PROT_READ | PROT_WRITE);
  if (watch.strayed_from == nullptr && ++std::atomic_ref(range->steps) < range->array->max_steps &&
      opened_count < opened_pages.size() && set_stepping(context, true)) {
    opened_pages[opened_count++] = page;
  }
}

void on_trap(int /*signal*/, siginfo_t* /*info*/, void* context) {
  set_stepping(context, false);
  while (opened_count > 0) {
    mprotect(opened_pages[--opened_count], current_watch.load()->page_bytes, PROT_NONE);
  }
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*), struct sigaction& earlier) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, &earlier);
}

/// The watch is on for as long as this lives.
class Watching : public Interface {
 public:
  explicit Watching(Watch& watch) : watch_(watch) {
    current_watch = &watch;
    handle(SIGSEGV, on_fault, watch.earlier_fault_action);
    handle(SIGTRAP, on_trap, watch.earlier_trap_action);
    for (const Protected& range : watch.ranges) {
      range.set(PROT_NONE);
    }
  }

  ~Watching() override {
    for (const Protected& range : watch_.ranges) {
      range.set(PROT_READ | PROT_WRITE);
    }
    sigaction(SIGSEGV, &watch_.earlier_fault_action, nullptr);
    sigaction(SIGTRAP, &watch_.earlier_trap_action, nullptr);
    current_watch = nullptr;
  }

 private:
  Watch& watch_;
};

}  // namespace

WatchAllowance& WatchAllowance::of(const std::string& variant) {
  static auto& all = *new std::map<std::string, WatchAllowance>;
  return all[variant];
}

bool WatchAllowance::has_time() const {
  constexpr double first_seconds = 0.5;
  constexpr double share = 0.1;
  return has_strayed_ || spent_ < first_seconds + share * age_.seconds();
}

void WatchAllowance::charge(double seconds, bool has_strayed) {
  spent_ += seconds;
  has_strayed_ = has_strayed_ || has_strayed;
}

std::optional<std::string> first_stray_read(const std::vector<WatchedArray>& arrays,
                                            const std::function<void()>& work) {
  Watch watch;
  for (const WatchedArray& array : arrays) {
    // The image starts with a page, and its mapping ends with one.
    const Size front = array.buffer->front_bytes();
    const Size page = watch.page_bytes;
    watch.ranges.push_back({&array, -front, round_up(front, page) - front});
    watch.ranges.push_back({&array, (front + array.buffer->bytes()) / page * page - front,
                            round_up(array.buffer->image_bytes(), page) - front});
  }
  {
    const Watching watching(watch);
    work();
  }
  const WatchedArray* array = watch.strayed_from;
  if (array == nullptr) {
    return std::nullopt;
  }
  const Size offset = watch.stray_offset;
  return offset < 0
             ? fmt::format("it read {} bytes before the start of the {}", -offset, array->name)
             : fmt::format("it read past the end of the {}, first at {} bytes beyond", array->name,
                           offset - array->buffer->bytes());
}

}  // namespace fftarena
