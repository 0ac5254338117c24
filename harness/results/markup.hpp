#pragma once

// Users' text, made safe for each kind of file. It is valid UTF-8 afterwards.

#include <string>
#include <string_view>

namespace fftarena {

/// For XML and HTML, in an element or a quoted attribute.
std::string xml_text(std::string_view text);

/// On one line, and fit for a table's cell.
std::string markdown_text(std::string_view text);

/// Quoted where CSV needs it. What a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_text(std::string_view text);

}  // namespace fftarena
