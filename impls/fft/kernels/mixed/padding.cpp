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
  Sample(const std::vector<Size>& lengths, const std::vector<std::vector<int>>& lanes, int banks)
      : banks_(banks), width_(lengths.size()) {
    constexpr int groups = 5;
    for (const std::vector<int>& order : lanes) {
      for (int thread = 0; thread < groups * banks; ++thread) {
        const std::size_t row = digits_.size();
        digits_.resize(row + width_);
        Size rest = thread;
        for (const int digit : order) {
          digits_[row + digit] = static_cast<int>(rest % lengths[digit]);
          rest /= lengths[digit];
        }
      }
    }
  }

  /// How many turns the banks take to serve them all.
  [[nodiscard]] int turns(const std::vector<Size>& strides) const {
    int total = 0;
    for (std::size_t row = 0; row < digits_.size();) {
      std::array<int, 16> users{};
      for (int lane = 0; lane < banks_; ++lane, row += width_) {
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
};

}  // namespace

std::vector<Size> padded_strides(const std::vector<Size>& lengths,
                                 const std::vector<std::vector<int>>& lanes, int banks,
                                 Size max_elements) {
  const Sample sample(lengths, lanes, banks);
  std::vector<int> pads(lengths.size());
  std::vector<Size> best = strides_with(lengths, pads);
  int best_turns = sample.turns(best);
  // One digit at a time, from the slowest, whose padding takes the least room.
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (std::size_t i = lengths.size(); i-- > 1;) {
      std::vector<int> tried = pads;
      for (tried[i] = 0; tried[i] < banks; ++tried[i]) {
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
