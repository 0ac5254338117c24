#include "harness/tests/fuzz/mutation.hpp"

#include <algorithm>
#include <cctype>

#include <fftarena/text.hpp>

namespace fftarena::fuzz {
namespace {

struct Word {
  std::size_t start;
  std::size_t size;
};

/// The number, the name or the single other byte at a place.
Word word_at(std::string_view text, std::size_t place) {
  const auto kind = [&](std::size_t i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    return std::isdigit(byte) != 0 || byte == '.' ? 1 : 2 * (std::isalpha(byte) != 0);
  };
  if (place == text.size() || kind(place) == 0) {
    return {place, std::min<std::size_t>(1, text.size() - place)};
  }
  std::size_t start = place;
  std::size_t end = place;
  while (start > 0 && kind(start - 1) == kind(place)) {
    --start;
  }
  while (end < text.size() && kind(end) == kind(place)) {
    ++end;
  }
  return {start, end - start};
}

}  // namespace

std::string mutated(std::string input, const Texts& seeds, std::mt19937& random) {
  static const Texts edges = split(
      "0 1 2 3 -1 -0 0.5 1e-45 1e30 3e38 1e39 1e154 1e-300 5e-324 1.7e308 -1.7e308 1e4000 nan inf "
      "9223372036854775807 9223372036854775808 18446744073709551615 4096m 2^44 null true \"\" [] "
      "{} "
      "<&\\\"\\u0000\\uffff\\n, \xef\xbb\xbf \xff\xfe",
      ' ');
  const auto below = [&](std::size_t count) { return random() % count; };
  const std::string& seed = seeds[below(seeds.size())];
  const Word donor = word_at(seed, below(seed.size() + 1));
  // Numbers are a small part of most inputs, and the likeliest to do harm.
  const std::size_t place = below(input.size() + 1);
  const std::size_t digit = input.find_first_of("0123456789", place);
  const Word word = word_at(input, digit != std::string::npos && below(2) == 0 ? digit : place);
  const auto replace = [&](const std::string& by) {
    return input.replace(word.start, word.size, by);
  };
  switch (below(8)) {
    case 0:
      return replace("");
    case 1:
      return replace(std::string(1, static_cast<char>(random())));
    case 2:
      return replace(seed.substr(donor.start, donor.size));
    case 3:
      return input.insert(word.start, seed.substr(donor.start, below(40)));
    case 4:
      return input.insert(word.start, input.substr(word.start, below(40)));
    case 5:
      return replace(std::to_string((std::uint64_t{1} << below(64)) + below(3) - 1));
    default:
      return replace(edges[below(edges.size())]);
  }
}

}  // namespace fftarena::fuzz
