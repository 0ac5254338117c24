// Two runs' files, through to every page of `compare` and every file of `export`.

#include <algorithm>

#include <fmt/format.h>

#include <fftarena/table.hpp>

#include "harness/compare/pages.hpp"
#include "harness/results/exports.hpp"
#include "harness/results/junit.hpp"
#include "harness/run/resume.hpp"
#include "harness/tests/fuzz/target.hpp"

namespace fftarena::fuzz {
namespace {

std::string record_line(const char* variant, const char* status, double scale) {
  return fmt::format(
      R"({{"schema":1,"suite":"fft","case":"8","precision":"f32","variant":"{}","status":"{}",)"
      R"("reason":"why","data":"host","error":{{"l2":{},"method":"projection"}},)"
      R"("seconds":{{"execute":{}}},"samples":[{},2,0],"host_pace":[1,2],"host_wait":[0,1],)"
      R"("metrics":{{"tuned":1}}}})"
      "\n",
      variant, status, 1e-7 * scale, scale, scale);
}

/// The parts are the baseline's records and context, and then the new run's.
Texts result_seeds() {
  const std::string plain = R"({"commit":"c","seed":1,"host":{"cpu":"x","cores":2}})";
  const std::string full =
      R"({"host":{"cpu":"x","cores":2},"seed":2,"threads":2,"input_digests":{},"resumed":[],)"
      R"("shard":{"index":0,"count":3},"cases_digest":"d","expected_records":3,"environment":{},)"
      R"("devices":[{"details":{"name":"card","kind":"gpu"}}],"variants":[{"suite":"fft",)"
      R"("name":"b","available":false,"reason":"gone","libraries":{"FFTW":"3"}}]})";
  const std::string right = record_line("a", "ok", 2);
  return {joined_parts({right, plain, record_line("a", "ok", 8), plain}),
          joined_parts({right + record_line("b[x=1]", "ok", 1), full, right + "{\"sch", full}),
          joined_parts({record_line(R"(=<a,\"&\n\uffff)", "wrong", 1), "",
                        right + record_line("b", "unsupported", 1)})};
}

void require_clean(std::string text) {
  std::erase_if(text, [](char letter) { return letter == '\r' || letter == '\n'; });
  require(printable(text) == text, "a page has no control characters");
  // It throws unless the text is UTF-8.
  std::ignore = Json(text).dump();
}

void require_xml(const std::string& text) {
  require_clean(text);
  Texts open;
  for (std::size_t at = text.find("?>");
       (at = text.find_first_of("<&", at + 1)) != std::string::npos;) {
    if (text[at] == '&') {
      require(text.substr(at, 2) == "&#" && text.substr(at + 4, 1) == ";", "XML's & is escaped");
      continue;
    }
    const std::string tag = text.substr(at + 1, text.find('>', at) - at - 1);
    require(tag.find('<') == std::string::npos && std::ranges::count(tag, '"') % 2 == 0,
            "XML's attributes are escaped");
    if (tag.starts_with('/')) {
      require(!open.empty() && '/' + open.back() == tag, "XML's tags match");
      open.pop_back();
    } else if (!tag.ends_with('/')) {
      open.push_back(tag.substr(0, tag.find(' ')));
    }
  }
  require(open.empty(), "XML's elements end");
  for (const char* banned : {"time=\"inf", "time=\"nan", "\xef\xbf\xbe", "\xef\xbf\xbf"}) {
    require(text.find(banned) == std::string::npos, fmt::format("JUnit has no {}", banned));
  }
}

void require_csv(const std::string& text, std::size_t records) {
  require_clean(text);
  std::vector<int> commas{0};
  bool quoted = false;
  for (const char letter : text) {
    quoted = quoted != (letter == '"');
    commas.back() += !quoted && letter == ',' ? 1 : 0;
    commas.resize(commas.size() + (!quoted && letter == '\n' ? 1 : 0));
  }
  require(std::ranges::count(commas, commas.front()) == static_cast<Size>(records) + 1,
          "CSV has a whole row for each record");
}

void check_exports(const StoredRun& run, KnownFailures& known) {
  std::vector<TestCase> tests;
  run.read([&](const Record& record, const StoredRun::Part&) {
    const std::string line = write_record(record);
    require(write_record(read_record(Json::parse(line))) == line, "a record is read as written");
    tests.push_back(as_test_case(record, known));
  });
  require_xml(junit_text(tests));

  std::string text;
  const TextSink append = [&](std::string_view piece) { text += piece; };
  write_csv(run, {"phase"}, append);
  require_csv(text, tests.size());

  text.clear();
  write_benchmark_json(run, append);
  for (const Json exported = Json::parse(text); const Json& entry : exported.at("benchmarks")) {
    require(entry.at("real_time").is_number(), "a benchmark has a time");
  }
}

std::string write_run(const std::string& name, const std::string& records,
                      const std::string& context) {
  scratch_file(name + "/context.json", context.empty() ? "{}" : context);
  return scratch_file(name + "/results.jsonl", records);
}

void run_results(std::string_view input) {
  const Texts parts = parts_of(input, 4);
  const std::string base = write_run("base", parts[0], parts[1]);
  const std::string next = write_run("next", parts[2], parts[3]);
  KnownFailures known({});
  const Comparison comparison =
      compare_runs(base, next, {}, [](const std::string&) { return true; }, known);
  std::ignore = terminal_text(comparison);
  require_clean(markdown_page(comparison));
  require_clean(html_page(comparison));
  require_xml(junit_page(comparison));

  const StoredRun run({base});
  require_accepted("a run that was compared", [&] {
    check_exports(run, known);
    Json fresh = run.parts().front().context;
    fresh["started"] = "now";
    resumed_context(run.parts().front().context, fresh, base);
  });
}

const Registration results("results", {result_seeds, run_results, 500});

}  // namespace
}  // namespace fftarena::fuzz
