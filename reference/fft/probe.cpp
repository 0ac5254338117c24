#include "reference/fft/probe.hpp"

namespace fftarena::reference {

template <class Real>
Probe<Real>::Probe(Size length, std::mt19937_64& random)
    : length_(length), block_(length <= longest_short_axis ? length : chirp_block) {
  if (length <= longest_short_axis) {
    constexpr Size order = Size{1} << 32;
    for (Size i = 0; i < draws * length; ++i) {
      table_.emplace_back(unit_root(random(), order));
    }
    return;
  }
  roots_ = std::make_shared<const RootTable<Real>>(2 * length);
  b_ = static_cast<int>(length % 2);
  for (Size& m : m_) {
    m = modulo(random(), length);
  }
  scale_.fill(1);
  tabulate_modulation();
}

template <class Real>
void Probe<Real>::tabulate_modulation() {
  table_.clear();
  for (const Size m : m_) {
    for (Size i = 0; i < block_; ++i) {
      table_.push_back((*roots_)(modulo(Wide{2} * m * i, 2 * length_)));
    }
  }
}

template <class Real>
Probe<Real> Probe<Real>::transformed(int sign) const {
  Probe result = *this;
  if (!roots_) {
    transform({length_}, draws, sign, result.table_.data());
    return result;
  }
  // Completing the square gives, with t = m + sign j,
  //   W[j] = scale G exp(-i pi a t (t + b) / n),   G = sqrt(n) exp(i pi a (n - b^2) / 4n),
  // G being the Gauss sum of the bare chirp.
  const auto gauss_sum = std::sqrt(static_cast<long double>(length_)) *
                         unit_root(Wide{a_} * (length_ - Size{b_} * b_), 8 * length_);
  result.a_ = -a_;
  result.b_ = -a_ * sign * b_;
  for (int draw = 0; draw < draws; ++draw) {
    const Size m = m_[draw];
    result.m_[draw] = m * -a_ * sign;
    result.scale_[draw] *=
        std::complex<Real>(gauss_sum * unit_root(Wide{-a_} * m * (m + b_), 2 * length_));
  }
  result.tabulate_modulation();
  return result;
}

template <class Real>
Probe<Real> Probe<Real>::mirrored() const {
  Probe result = *this;
  if (!roots_) {
    for (Size draw = 0; draw < draws; ++draw) {
      for (Size k = 0; k < length_; ++k) {
        result.table_[draw * length_ + k] =
            std::conj(table_[draw * length_ + (length_ - k) % length_]);
      }
    }
    return result;
  }
  result.a_ = -a_;
  for (auto& scale : result.scale_) {
    scale = std::conj(scale);
  }
  return result;
}

template <class Real>
Size Probe<Real>::chirp_power(Size k) const {
  return modulo(Wide{k} * (a_ * k + b_), 2 * length_);
}

template <class Real>
Draws<Real> Probe<Real>::modulation(Size k) const {
  Draws<Real> result;
  for (int draw = 0; draw < draws; ++draw) {
    result[draw] = times(scale_[draw], (*roots_)(modulo(Wide{2} * m_[draw] * k, 2 * length_)));
  }
  return result;
}

template <class Real>
Draws<Real> Probe<Real>::at(Size k) const {
  Draws<Real> result = roots_ ? modulation(k) : Draws<Real>{};
  for (int draw = 0; draw < draws; ++draw) {
    result[draw] =
        roots_ ? times(result[draw], (*roots_)(chirp_power(k))) : table_[draw * length_ + k];
  }
  return result;
}

template <class Real>
Draws<Real> Probe<Real>::dot(Size begin, Size count, std::complex<Real>* values) const {
  if (roots_) {
    // The power is quadratic in k, so its second difference is the constant 2a.
    const Size order = 2 * length_;
    const auto add = [order](Size x, Size y) { return x + y - (x + y >= order ? order : 0); };
    Size power = chirp_power(begin);
    Size step = modulo(chirp_power(begin + 1) - power, order);
    const Size bend = modulo(Wide{2} * a_, order);
    for (Size i = 0; i < count; ++i) {
      values[i] = times(values[i], (*roots_)(power));
      power = add(power, step);
      step = add(step, bend);
    }
  }
  Draws<Real> sums = roots_ ? modulation(begin) : Draws<Real>{};
  for (int draw = 0; draw < draws; ++draw) {
    const std::complex<Real>* weights = &table_[draw * block_];
    std::complex<Real> sum = 0;
    for (Size i = 0; i < count; ++i) {
      sum += times(weights[i], values[i]);
    }
    sums[draw] = roots_ ? times(sums[draw], sum) : sum;
  }
  return sums;
}

template class Probe<double>;
template class Probe<long double>;

}  // namespace fftarena::reference
