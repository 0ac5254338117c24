#include "impls/fft/kernels/mixed/padding.hpp"

#include <algorithm>
#include <array>

namespace fftarena::kernels::fft::mixed {
namespace {

/// The strides, and then the size of the whole.
std::vector<Size> strides_with(const std::vector<Size>& lengths, const std::vector<int>& pads) {
  std::vector<Size> strides{1};
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    strides.back() += pads[i];
    strides.push_back(strides.back() * lengths[i]);
  }
  return strides;
}

/// The digits of the first few groups of threads that access shared memory together.
class Sample {
 public:
  Sample(const std::vector<Size>& lengths, const std::vector<Sweep>& sweeps, int banks, int unit)
      : banks_(banks), width_(lengths.size()) {
    constexpr int groups = 5;
    for (const Sweep& sweep : sweeps) {
      // Along the fastest digit, one instruction moves a whole unit, for as many fewer threads.
      group_sizes_.insert(group_sizes_.end(), groups, sweep.digit == 0 ? banks / unit : banks);
      for (int thread = 0; thread < groups * group_sizes_.back(); ++thread) {
        const std::size_t row = digits_.size();
        digits_.resize(row + width_);
        Size rest = thread;
        for (const int digit : sweep.lanes) {
          digits_[row + digit] = static_cast<int>(rest % lengths[digit]);
          rest /= lengths[digit];
        }
      }
    }
  }

  /// How many turns the banks take to serve them all.
  [[nodiscard]] int turns(const std::vector<Size>& strides) const {
    int total = 0;
    std::size_t row = 0;
    for (const int size : group_sizes_) {
      std::array<int, 16> users{};
      for (int lane = 0; lane < size; ++lane, row += width_) {
        Size address = 0;
        for (std::size_t i = 0; i < width_; ++i) {
          address += digits_[row + i] * strides[i];
        }
        ++users[address & (banks_ - 1)];
      }
      total += std::ranges::max(users);
    }
    return total;
  }

 private:
  int banks_;
  std::size_t width_;
  std::vector<int> digits_;
  std::vector<int> group_sizes_;
};

}  // namespace

std::vector<Size> padded_strides(const std::vector<Size>& lengths, const std::vector<Sweep>& sweeps,
                                 int banks, int unit, Size max_elements) {
  const Sample sample(lengths, sweeps, banks, unit);
  std::vector<int> pads(lengths.size());
  // The slower digits' padding must not take the room that the fastest needs.
  if (lengths.size() > 1 && lengths[0] % (Size{2} * unit) == 0 &&
      std::ranges::count(sweeps, 0, &Sweep::digit) > 0) {
    pads[1] = unit;
    if (strides_with(lengths, pads).back() > max_elements) {
      pads[1] = 0;
    }
  }
  std::vector<Size> best = strides_with(lengths, pads);
  int best_turns = sample.turns(best);
  // One digit at a time, from the slowest, whose padding takes the least room.
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (std::size_t i = lengths.size(); i-- > 1;) {
      std::vector<int> tried = pads;
      for (tried[i] = 0; tried[i] < banks; tried[i] += unit) {
        std::vector<Size> strides = strides_with(lengths, tried);
        if (strides.back() > max_elements) {
          break;
        }
        if (const int turns = sample.turns(strides); turns < best_turns) {
          best_turns = turns;
          best = std::move(strides);
          pads[i] = tried[i];
        }
      }
    }
  }
  return best;
}

}  // namespace fftarena::kernels::fft::mixed
