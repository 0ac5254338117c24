#include <fftarena/fft/adapter.hpp>

#include <cstring>
#include <ranges>
#include <span>

#include <fftarena/guarded_buffer.hpp>
#include <fftarena/python.hpp>

namespace fftarena::fft {
namespace {

bool is_simple(const Problem& problem) {
  return problem.batch.empty() && !problem.in_place && problem.offset == 0 &&
         problem.input().is_contiguous() && problem.output().is_contiguous();
}

/// One member of the batch, packed.
Problem simple_problem(const Problem& problem) {
  Problem simple{.axes = problem.axes,
                 .batch = {},
                 .domain = problem.domain,
                 .direction = problem.direction,
                 .precision = problem.precision,
                 .memory = std::nullopt,
                 .norm = problem.norm,
                 .kind = problem.kind};
  const auto pack = [&](const Layout& side, Size Axis::* stride) {
    Size packed = 1;
    for (std::size_t axis = side.axes.size(); axis-- > 0;) {
      simple.axes[axis].*stride = packed;
      packed *= side.axes[axis].length;
    }
  };
  pack(problem.input(), &Axis::in_stride);
  pack(problem.output(), &Axis::out_stride);
  return simple;
}

/// In elements, of the place that comes at `index` in C order.
Size offset_at(std::span<const Dimension> dimensions, Size index) {
  Size offset = 0;
  for (const auto [length, stride] : dimensions | std::views::reverse) {
    offset += index % length * stride;
    index /= length;
  }
  return offset;
}

/// Calls `visit(strided, packed, bytes)` for each contiguous run of one member, with the run's
/// offsets in bytes in the whole array and in a packed copy of the member.
template <class Visit>
void for_each_run(const Layout& side, Size member, const Visit& visit) {
  std::span<const Dimension> outer = side.axes;
  Size run = 1;
  for (; !outer.empty() && outer.back().stride == run; outer = outer.first(outer.size() - 1)) {
    run *= outer.back().length;
  }
  Size runs = 1;
  for (const Dimension& dimension : outer) {
    runs *= dimension.length;
  }
  const Size start = offset_at(side.batch, member);
  const Size bytes = run * side.element_bytes;
  for (Size i = 0; i < runs; ++i) {
    visit((start + offset_at(outer, i)) * side.element_bytes, i * bytes, bytes);
  }
}

/// One member's guarded array on the host, and on the device too if the variant wants it there.
class Staging {
 public:
  Staging(const Layout& side, std::uint64_t pattern, Residence residence, Device* device)
      : device_(residence == Residence::device ? device : nullptr),
        bytes_(side.span_bytes()),
        host_(round_up(side.span_bytes(), 4), 0, pattern,
              residence == Residence::host ? nullptr : device),
        image_(on_device() ? DeviceMemory(*device, host_.image_bytes()) : DeviceMemory()) {
    host_.poison_guards();
    poison();
    if (on_device()) {
      device_->upload(image_.at(0), host_.image(), host_.image_bytes());
      device_->synchronize();
    }
  }

  [[nodiscard]] bool on_device() const { return device_ != nullptr; }
  [[nodiscard]] std::byte* on_host() const { return host_.data(); }
  [[nodiscard]] DeviceAddress address() const {
    return on_device() ? image_.at(host_.front_bytes()) : DeviceAddress();
  }
  [[nodiscard]] std::byte* pointer() const {
    return on_device() ? device_->pointer(address()) : on_host();
  }

  void poison() { host_.poison(0, host_.bytes()); }

  void upload() const {
    if (on_device()) {
      device_->upload(address(), on_host(), host_.bytes());
    }
  }

  void download() const {
    if (on_device()) {
      device_->download(on_host(), address(), host_.bytes());
    }
  }

  void check_guards(const std::string& name) const {
    if (on_device()) {
      device_->download(host_.image(), image_.at(0), host_.image_bytes());
      device_->synchronize();
    }
    if (host_.first_touched(bytes_, host_.bytes())) {
      throw WrongResult("it wrote past the end of the " + name);
    }
    if (const auto fault = host_.stray_write(name)) {
      throw WrongResult(*fault);
    }
  }

 private:
  Device* device_;
  /// 16-bit reals may leave half of the last word.
  Size bytes_;
  GuardedBuffer host_;
  DeviceMemory image_;
};

/// Its time has no rank, so all copies are made on the host, even for arrays on a device.
class AdaptedPlan final : public Plan {
 public:
  AdaptedPlan(const Variant& variant, const Problem& problem, const Buffers& buffers,
              const VariantContext& context)
      : problem_(problem),
        simple_(simple_problem(problem)),
        buffers_(buffers),
        device_(context.device),
        in_(simple_.input(), poison_pattern(problem.precision, 1), variant.residence(context),
            device_),
        out_(simple_.output(), poison_pattern(problem.precision, 2), variant.residence(context),
             device_),
        inner_(variant.plan(simple_, {in_.pointer(), out_.pointer(), in_.address(), out_.address()},
                            context)) {
    if (inner_ == nullptr) {
      throw std::runtime_error("it returned no plan");
    }
    // In place, one member's output may overwrite a later one's input.
    input_copy_.resize(in_.on_device() || problem.in_place ? problem.input().span_bytes() : 0);
    output_copy_.resize(out_.on_device() ? problem.output().span_bytes() : 0);
  }

  void execute() override {
    const Layout input = problem_.input();
    const Layout output = problem_.output();
    const std::byte* source = fetch(input_copy_, input, buffers_.input, buffers_.input_address);
    // Fetching the output keeps what lies in the gaps between its strides.
    std::byte* target = fetch(output_copy_, output, buffers_.output, buffers_.output_address);
    for (Size member = 0, members = problem_.members(); member < members; ++member) {
      for_each_run(input, member, [&](Size strided, Size packed, Size bytes) {
        std::memcpy(in_.on_host() + packed, source + strided, bytes);
      });
      transform_member();
      for_each_run(output, member, [&](Size strided, Size packed, Size bytes) {
        std::memcpy(target + strided, out_.on_host() + packed, bytes);
      });
    }
    if (out_.on_device()) {
      device_->upload(span_start(output, buffers_.output_address), output_copy_.data(),
                      std::ssize(output_copy_));
    }
    in_.check_guards("input");
    out_.check_guards("output");
  }

  [[nodiscard]] Numbers metrics() const override {
    Numbers numbers = inner_->metrics();
    numbers[adapted_metric] = 1;
    return numbers;
  }

  [[nodiscard]] std::optional<bool> cache_hit() const override { return inner_->cache_hit(); }

 private:
  static DeviceAddress span_start(const Layout& side, DeviceAddress first) {
    return {first.handle, first.offset - side.leading_bytes()};
  }

  /// Fills `copy` from one of the problem's arrays, and returns the first element there. If `copy`
  /// is empty, returns that of the array itself.
  std::byte* fetch(std::vector<std::byte>& copy, const Layout& side, void* first,
                   DeviceAddress address) const {
    auto* array = static_cast<std::byte*>(first);
    if (in_.on_device()) {
      device_->download(copy.data(), span_start(side, address), std::ssize(copy));
    }
    wait();
    if (!in_.on_device() && !copy.empty()) {
      std::memcpy(copy.data(), array - side.leading_bytes(), copy.size());
    }
    return copy.empty() ? array : copy.data() + side.leading_bytes();
  }

  void transform_member() {
    // An element that the variant does not write must not keep an earlier right value.
    out_.poison();
    in_.upload();
    out_.upload();
    inner_->execute();
    if (auto* in_python = dynamic_cast<python::Plan*>(inner_.get())) {
      in_python->deliver();
    }
    out_.download();
    wait();
  }

  void wait() const {
    if (device_ != nullptr) {
      device_->synchronize();
    }
  }

  const Problem& problem_;
  Problem simple_;
  Buffers buffers_;
  Device* device_;
  Staging in_;
  Staging out_;
  std::unique_ptr<Plan> inner_;
  std::vector<std::byte> input_copy_;
  std::vector<std::byte> output_copy_;
};

class Adapter final : public Variant {
 public:
  explicit Adapter(std::shared_ptr<const Variant> simple) : simple_(std::move(simple)) {}

  [[nodiscard]] VariantInfo info() const override { return simple_->info(); }
  [[nodiscard]] Strings libraries() const override { return simple_->libraries(); }
  Numbers measure_ceilings(Device* device) const override {
    return simple_->measure_ceilings(device);
  }
  [[nodiscard]] Residence residence(const VariantContext& context) const override {
    return simple_->residence(context);
  }

  [[nodiscard]] Capabilities capabilities() const override {
    Capabilities all = simple_->capabilities();
    all.high_rank = all.negative_strides = all.broadcast = true;
    return all;
  }

  [[nodiscard]] Refusal size_refusal(const Problem& problem) const override {
    const Problem simple = simple_problem(problem);
    return simple_->capabilities().refusal(simple) ? std::nullopt : simple_->size_refusal(simple);
  }

  [[nodiscard]] Refusal refusal(const Problem& problem,
                                const VariantContext& context) const override {
    if (Refusal refusal = simple_->capabilities().refusal(simple_problem(problem))) {
      return refusal;
    }
    if (is_simple(problem)) {
      return simple_->refusal(problem, context);
    }
    if (problem.memory && context.device != nullptr) {
      return "the adapter keeps to no budget of device memory";
    }
    return simple_->refusal(simple_problem(problem), context);
  }

  [[nodiscard]] bool destroys_input(const Problem& problem) const override {
    return is_simple(problem) && simple_->destroys_input(problem);
  }

  [[nodiscard]] std::unique_ptr<Plan> plan(const Problem& problem, const Buffers& buffers,
                                           const VariantContext& context) const override {
    return is_simple(problem) ? simple_->plan(problem, buffers, context)
                              : std::make_unique<AdaptedPlan>(*simple_, problem, buffers, context);
  }

 private:
  std::shared_ptr<const Variant> simple_;
};

}  // namespace

std::shared_ptr<Variant> adapt(std::shared_ptr<const Variant> simple) {
  return std::make_shared<Adapter>(std::move(simple));
}

}  // namespace fftarena::fft
