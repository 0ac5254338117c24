#include "harness/worker/python.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <fftarena/python.hpp>

#include "harness/core/console.hpp"
#include "harness/core/installation.hpp"
#include "harness/worker/protocol.hpp"
#include "harness/worker/serve.hpp"

namespace fftarena {
namespace {

/// As in _worker.py.
enum class PythonStep : std::uint8_t { set_up, execute, finish, deliver };

/// The interpreter's two entry points. `ask` takes and returns JSON. `step` is the quick one, which
/// is all that the clock covers. It returns 0 on success; otherwise the request "error" has the
/// cause.
struct Interpreter {
  const char* (*ask)(const char* request) = nullptr;
  int (*step)(int plan, int step) = nullptr;
  /// The plan whose results have yet to be delivered.
  std::optional<int> undelivered;
};

Interpreter& interpreter() {
  static Interpreter only;
  return only;
}

Json ask_python(const Json& request) {
  const char* text = interpreter().ask(to_text(request).c_str());
  if (text == nullptr) {
    throw std::runtime_error("Python gave no answer");
  }
  Json reply = Json::parse(text);
  if (!reply.contains("error")) {
    return reply;
  }
  const std::string message = reply.at("error");
  if (reply.at("kind") == "unsupported") {
    throw Unsupported(message);
  }
  if (reply.at("kind") == "wrong") {
    throw WrongResult(message);
  }
  throw std::runtime_error(message);
}

void take_python_step(int plan, PythonStep step) {
  if (interpreter().step(plan, static_cast<int>(step)) != 0) {
    interpreter().undelivered.reset();
    ask_python({{"request", "error"}});
  }
}

std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

Json arrays_json(const python::Arrays& arrays) {
  Json all = Json::object();
  for (const auto& [name, array] : arrays) {
    all[name] = {{"address", address_of(array.data)},
                 {"dtype", array.dtype},
                 {"shape", array.shape},
                 {"strides", array.strides},
                 {"is_copied", array.is_copied}};
  }
  return all;
}

Json facts_json(const python::Facts& facts) {
  Json all = Json::object();
  for (const auto& [name, fact] : facts) {
    all[name] = std::visit(
        []<class Fact>(const Fact& value) -> Json {
          if constexpr (std::is_same_v<Fact, std::span<const std::uint8_t>>) {
            return {{"address", address_of(value.data())}, {"size", value.size()}};
          } else {
            return value;
          }
        },
        fact);
  }
  return all;
}

class PythonPlan final : public python::Plan {
 public:
  explicit PythonPlan(int number) : number_(number) {}
  ~PythonPlan() override {
    interpreter().undelivered.reset();
    try {
      ask_python({{"request", "drop"}, {"plan", number_}});
    } catch (const std::exception& error) {
      complain(error.what());
    }
  }

  void bind(const python::Arrays& arrays) override {
    ask_python({{"request", "bind"}, {"plan", number_}, {"arrays", arrays_json(arrays)}});
  }
  void set_up() override { take_python_step(number_, PythonStep::set_up); }
  void execute() override { compute(PythonStep::execute); }
  void finish() override { compute(PythonStep::finish); }
  void deliver() override { deliver_python_results(); }

  [[nodiscard]] Numbers metrics() const override {
    return ask_python({{"request", "metrics"}, {"plan", number_}}).at("metrics").get<Numbers>();
  }

 private:
  void compute(PythonStep step) const {
    interpreter().undelivered = number_;
    take_python_step(number_, step);
  }

  int number_;
};

class PythonCode final : public python::Code {
 public:
  explicit PythonCode(const Json& facts)
      : number_(facts.at("number")),
        suite_(facts.at("suite")),
        options_(facts.at("options").get<std::vector<std::string>>()),
        info_{.name = facts.at("name"),
              .description = facts.at("description"),
              .role = static_cast<Role>(facts.at("role").get<int>()),
              .device = facts.at("device")} {}

  [[nodiscard]] std::string suite() const override { return suite_; }
  [[nodiscard]] VariantInfo info() const override { return info_; }
  [[nodiscard]] bool declares(const std::string& option) const override {
    return std::ranges::count(options_, option) > 0;
  }

  [[nodiscard]] Strings libraries() const override {
    return ask_python({{"request", "libraries"}, {"variant", number_}})
        .at("libraries")
        .get<Strings>();
  }

  [[nodiscard]] std::unique_ptr<python::Plan> plan(const python::Facts& problem,
                                                   const python::Arrays& arrays,
                                                   const VariantContext& context) const override {
    python::Facts facts = problem;
    facts["threads"] = Size{context.threads};
    facts["timed"] = context.timed;
    facts["stream"] =
        static_cast<Size>(context.device != nullptr ? address_of(context.device->stream()) : 0);
    const Json reply = ask_python({{"request", "plan"},
                                   {"variant", number_},
                                   {"problem", facts_json(facts)},
                                   {"arrays", arrays_json(arrays)}});
    return std::make_unique<PythonPlan>(reply.at("plan").get<int>());
  }

 private:
  int number_;
  std::string suite_;
  std::vector<std::string> options_;
  VariantInfo info_;
};

/// By name. A suite that cannot load is null.
std::map<std::string, const python::Suite*> python_suites() {
  std::map<std::string, const python::Suite*> suites;
  for (const Manifest& manifest : installed_modules()) {
    if (manifest.kind != "suite") {
      continue;
    }
    suites[manifest.suite] =
        manifest.left_out.empty()
            ? dynamic_cast<const python::Suite*>(load_module(manifest.file).suites().at(0).get())
            : nullptr;
  }
  return suites;
}

PythonFile run_python_file(const std::string& file) {
  if (interpreter().ask == nullptr) {
    throw std::logic_error("only a Python worker can load " + file);
  }
  // The references bind their symbols first, before the file imports a library that offers others.
  const auto suites = python_suites();
  const Json reply = ask_python({{"request", "load"}, {"file", file}});
  PythonFile loaded{{}, reply.at("sources").get<std::vector<std::string>>()};
  for (const Json& facts : reply.at("variants")) {
    auto code = std::make_shared<PythonCode>(facts);
    if (const python::Suite* suite = suites.at(code->suite())) {
      loaded.registry.add(suite->wrap(std::move(code)));
    }
  }
  return loaded;
}

}  // namespace

const PythonFile& load_python_file(const std::string& file) {
  static auto& loaded = *new std::map<std::string, PythonFile>;
  auto found = loaded.find(file);
  if (found == loaded.end()) {
    found = loaded.emplace(file, run_python_file(file)).first;
  }
  return found->second;
}

void deliver_python_results() {
  if (const auto plan = std::exchange(interpreter().undelivered, std::nullopt)) {
    take_python_step(*plan, PythonStep::deliver);
  }
}

}  // namespace fftarena

extern "C" int fftarena_serve_python(const char* (*ask)(const char*), int (*step)(int, int)) {
  fftarena::interpreter() = {ask, step, std::nullopt};
  try {
    return fftarena::serve();
  } catch (const std::exception& error) {
    fftarena::complain(error.what());
    return 2;
  }
}
