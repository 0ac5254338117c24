// Arrays, files of cases, files of known failures, and lists of variants.

#include <fftarena/npy.hpp>

#include "harness/core/npy_header.hpp"
#include "harness/results/known_failures.hpp"
#include "harness/run/case_file.hpp"
#include "harness/run/selection.hpp"
#include "harness/tests/fuzz/target.hpp"

namespace fftarena::fuzz {
namespace {

Texts npy_seeds() {
  const std::string values(192, '\x3c');
  Texts seeds{format_npy_header("<f4", {}) + values, format_npy_header("<f4", {0, 5})};
  for (const char* type : {"|b1", ">i2", "<u8", "<f2", ">f8", "<c8", "<c16"}) {
    seeds.push_back(format_npy_header(type, {2, 3, 2}) + values);
  }
  const std::string header = R"({"shape": (2L, 3L), "fortran_order": True, "descr": "<f16"})";
  seeds.push_back(std::string(npy_magic) +
                  std::string{2, 0, static_cast<char>(header.size()), 0, 0, 0} + header +
                  std::string(96, '\0'));
  return seeds;
}

void run_npy(std::string_view input) {
  // AddressSanitizer watches the end of this input, and not that of a mapped file.
  const Size offset = parse_npy_header(input).data_offset;
  const NpyArray array(scratch_file("array.npy", input));
  require(offset + array.count() <= std::ssize(input), "the elements lie within the file");
  require(array.largest_part() >= 0, "a magnitude is not negative");
}

Texts case_file_seeds() {
  using namespace std::string_literals;
  return {"# sizes\nocf64  # small\r\n\n\"8x8,offset=1\"\r'4*2' # quoted",
          "\xef\xbb\xbf"
          "64\n",
          "\xff\xfe"
          "6\0\n\0\x3d\xd8\0\xde"s,
          "\xfe\xff\0"
          "6\x20\xac"s};
}

void run_case_file(std::string_view input) {
  for (const TextLine& line : read_case_file(scratch_file("cases.txt", input))) {
    require(!line.text.empty() && line.text.find_first_of("\r\n#") == std::string::npos,
            "a case is a line without its comment");
  }
}

Texts known_failure_seeds() {
  return {"# known\nfft ocf64*4 f32 own[bin=2]  # it rounds\n",
          "* ocf* * a b?\\*\t# why\r\nx y z w # b"};
}

void run_known_failures(std::string_view input) {
  KnownFailures known({scratch_file("known.txt", input)});
  const std::size_t lines = known.unused().size();
  const std::string* reason = known.excuse({"fft", "ocf64*4", "f32", "own[bin=2]"});
  require(reason == nullptr || !reason->empty(), "a known failure has a reason");
  require(known.unused().size() == lines - (reason == nullptr ? 0 : 1), "an excuse uses one line");
}

Texts selector_seeds() {
  return {"own[bin=16k,sort=OFF], plain", "*,!pl?in", "o*[tol=2.5E-6],own[bin=auto,tol=0.5]"};
}

void run_selectors(std::string_view input) {
  Catalogue catalogue;
  catalogue.variants = {{"toy", "plain", ""}, {"toy", "own", ""}};
  catalogue.variants.back().settings = {{"bin", "auto", "", {"auto"}, gibibyte},
                                        {"sort", "on", "", {"on", "off"}, 0, "SORT"},
                                        {"tol", "auto", "", {"auto"}, 0, "", true}};
  const auto select = [&](const std::string& list) {
    return select_entries(catalogue, "toy", parse_selectors({list}));
  };
  for (const Entry& entry : select(std::string(input))) {
    require_accepted(entry.label, [&] {
      require(select(entry.label).at(0).settings == entry.settings,
              entry.label + " selects itself");
      const Settings settings(entry.settings);
      require(
          entry.name != "own" || (settings.number("bin", 1) > 0 && settings.fraction("tol", 0) < 1),
          entry.label + " has its settings in range");
    });
  }
}

const Registration npy("npy", {npy_seeds, run_npy});
const Registration case_file("case-file", {case_file_seeds, run_case_file});
const Registration known_failures("known-failures", {known_failure_seeds, run_known_failures});
const Registration variants("variants", {selector_seeds, run_selectors});

}  // namespace
}  // namespace fftarena::fuzz
