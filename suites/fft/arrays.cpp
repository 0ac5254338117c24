#include "suites/fft/arrays.hpp"

namespace fftarena::fft {

HostArrays::HostArrays(const Problem& problem, Device* pin_for) {
  const Layout input = problem.input();
  const Layout output = problem.output();
  const auto add = [&](Size bytes, const Layout& layout) {
    buffers_.emplace_back(bytes, problem.offset * layout.element_bytes,
                          poison_pattern(problem.precision, buffers_.size()), pin_for);
  };
  if (problem.in_place) {
    add(problem.array_bytes(), input);
  } else {
    add(input.span_bytes(), input);
    add(output.span_bytes(), output);
  }
}

void HostArrays::load(const Source& source) {
  const Layout& layout = source.side().layout();
  for (GuardedBuffer& buffer : buffers_) {
    const bool filled = &buffer == &input() && layout.is_dense();
    buffer.poison(filled ? layout.span_bytes() : 0, buffer.bytes());
    buffer.poison_guards();
  }
  forget_input();
  restore(source);
}

void HostArrays::restore(const Source& source) {
  if (held_ != &source) {
    source.write_to(input().data());
    held_ = &source;
  }
}

DeviceArrays::DeviceArrays(const Problem& problem, Device& device, HostArrays& mirror)
    : device_(device),
      mirror_(mirror),
      input_bytes_(problem.input().span_bytes()),
      output_bytes_(problem.output().span_bytes()) {
  for (const GuardedBuffer& buffer : mirror.all()) {
    images_.emplace_back(device, buffer.image_bytes());
  }
}

DeviceAddress DeviceArrays::input() const {
  return images_.front().at(mirror_.input().front_bytes());
}

DeviceAddress DeviceArrays::output() const {
  return images_.back().at(mirror_.output().front_bytes());
}

Buffers DeviceArrays::pointers() const {
  return {device_.pointer(input()), device_.pointer(output()), input(), output()};
}

void DeviceArrays::load(const Source& source) {
  device_.synchronize();
  mirror_.load(source);
  // The input arrives late on purpose. A plan that does not wait for the stream would escape the
  // clock too, and this way its answer is wrong.
  device_.hold(2e-3);
  for (std::size_t i = 0; i < images_.size(); ++i) {
    const GuardedBuffer& buffer = mirror_.all()[i];
    device_.upload(images_[i].at(0), buffer.image(), buffer.image_bytes());
  }
  held_ = &source;
}

void DeviceArrays::restore(const Source& source) {
  if (held_ == &source) {
    return;
  }
  held_ = &source;
  if (spare_holds_ == &source) {
    device_.copy(input(), spare_.at(0), input_bytes_);
    return;
  }
  device_.synchronize();
  mirror_.restore(source);
  upload_input();
  if (!spare_ && device_.free_bytes() > 4 * input_bytes_) {
    spare_ = DeviceMemory(device_, input_bytes_);
    spare_holds_ = &source;
    device_.copy(spare_.at(0), input(), input_bytes_);
  }
}

void DeviceArrays::upload_input() {
  device_.upload(input(), mirror_.input().data(), input_bytes_);
}

void DeviceArrays::download_output() {
  device_.download(mirror_.output().data(), output(), output_bytes_);
  if (images_.size() == 1) {
    mirror_.forget_input();
  }
}

void DeviceArrays::fetch() {
  for (std::size_t i = 0; i < images_.size(); ++i) {
    const GuardedBuffer& buffer = mirror_.all()[i];
    device_.download(buffer.image(), images_[i].at(0), buffer.image_bytes());
  }
  mirror_.forget_input();
  device_.synchronize();
}

}  // namespace fftarena::fft
