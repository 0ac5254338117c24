#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/results/record_file.hpp"

namespace fftarena {
namespace {

/// Every field, in the order of writing. No real record has them all.
const char* const full_line =
    R"({"schema":1,"suite":"s","case":"8","precision":"f32","variant":"v[a=1]","role":"own",)"
    R"("status":"ok","reason":"why","threads":3,"error":{"l2":1e-07,"l2_limit":2.0,"max":null,)"
    R"("max_limit":null,"method":"full","worst":[0,7]},"floor_seconds":0.25,"memory":{"host":1,)"
    R"("device":85899345920,"host_work":0,"device_work":-4},"metrics":{"a":0.5,"tuned":1},)"
    R"("artifacts":{"f":"g"},"data":"host","destroys_input":false,"ceilings":{"host_copy":8.0},)"
    R"("executions":0,"reads_watched":false,"wrong_executions":2,"hard_inputs":{"a":null,"b":1.0},)"
    R"("output":"o","failing_input":{"x":"y"},"size_check":{"claim":"takes","library":"",)"
    R"("reason":null},"observations":{"z":{"outcome":"leaks","reason":"","flaw":true},)"
    R"("a":{"outcome":"same","count":2}},"seconds":{"execute":2.0,"phase":null,"end_to_end":3.0},)"
    R"("uncertainty":0.1,"unreliable":"u","unreliable_end_to_end":"e","least_seconds":0.0,)"
    R"("queue_seconds":1e-05,"host_pace":[1.0],"host_wait":[0.0],"cold":{"plan":1.0,"first":2.0},)"
    R"("plan_cached":true,"samples":[2.0,0.0],"problem":{},"culprit":"c","victim":"d",)"
    R"("after":[{"case":"4","precision":"f64"}],"attempts":[{"status":"wrong","reason":"r"},)"
    R"({"status":"ok","reason":null}],"repeat":["fftarena","run"],"race":{"against":"b",)"
    R"("verdict":"slower","ratio":1.5,"low":1.25,"high":2.0,"threshold":1.05,"restarts":5,)"
    R"("pairs":9,"base_seconds":2.0,"new_seconds":3.0,"reason":"on one thread"}})";

TEST_CASE("a record is written as it was read, from its typed members alone") {
  Record record = read_record(Json::parse(full_line));
  CHECK(write_record(record) == full_line);
  record.source = nullptr;
  CHECK(write_record(record) == full_line);
  CHECK(record.key.text() == "s 8 f32 v[a=1]");
  CHECK(record.execute() == 2);
  CHECK(record.l2() == 1e-7);
  CHECK(record.is_tuned());
  CHECK(!record.timing().is_reliable);
}

TEST_CASE("a new record has nulls for what was not measured, and nothing for the rest") {
  Record record;
  record.key = {"s", "8", "f64", "\xff"};
  record.role = "peer";
  record.set_outcome({Status::crashed});
  CHECK(write_record(record) ==
        R"({"schema":1,"suite":"s","case":"8","precision":"f64","variant":")"
        "\uFFFD"
        R"(","role":"peer","status":"crashed","reason":"no reason was given","error":null,)"
        R"("floor_seconds":null,"memory":null,"metrics":{},"artifacts":{}})");
}

TEST_CASE("fields of a later version survive, at any depth and in their places") {
  Json json = {{"first", {1, "x"}}};
  json.update(Json::parse(full_line));
  for (const char* place : {"/error/new", "/memory/new", "/metrics/new", "/observations/a/new",
                            "/attempts/1/new", "/race/new", "/new"}) {
    json[Json::json_pointer(place)] = {{"nested", nullptr}};
  }
  Record record = read_record(json);
  CHECK(write_record(record) == to_text(json));

  record.set_outcome({Status::wrong, "later"});
  json.update({{"status", "wrong"}, {"reason", "later"}});
  for (const char* name :
       {"seconds", "uncertainty", "unreliable", "unreliable_end_to_end", "least_seconds",
        "queue_seconds", "host_pace", "host_wait", "cold", "plan_cached", "samples", "race"}) {
    json.erase(name);
  }
  CHECK(write_record(record) == to_text(json));
}

TEST_CASE("a field of the wrong type is refused by its name") {
  using Catch::Matchers::ContainsSubstring;
  const Json full = Json::parse(full_line);
  for (const auto& [name, value] : full.items()) {
    Json json = full;
    json[name] = value.is_string() ? Json(1) : Json("text");
    CHECK_THROWS_WITH(read_record(json), ContainsSubstring("its '" + name + "' is missing or of"));
  }
  const auto with = [&](const char* place, const Json& value) {
    Json json = full;
    json[Json::json_pointer(place)] = value;
    return read_record(json);
  };
  CHECK_THROWS_WITH(with("/error/l2", "x"), ContainsSubstring("its 'l2'"));
  CHECK_THROWS_WITH(with("/samples/1", true), ContainsSubstring("its 'samples'"));
  CHECK_THROWS_WITH(with("/race/ratio", nullptr), ContainsSubstring("its 'ratio'"));
  CHECK_THROWS_WITH(with("/status", ""), ContainsSubstring("its status is none of ok, wrong"));
}

}  // namespace
}  // namespace fftarena
