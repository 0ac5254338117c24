#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

/// A text file's bytes as UTF-8, without a byte order mark. UTF-16 is known by its mark alone, and
/// an unpaired surrogate in it becomes U+FFFD. Bytes without a mark are returned unchanged.
std::string decode_text(std::string bytes);

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// Cuts at each separator that is outside square brackets, and trims the pieces.
std::vector<std::string> split(std::string_view text, char separator);

/// " (did you mean 'NAME'?)" if `word` looks like a typo for one of the names; else empty.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

}  // namespace fftarena
