#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace fftarena {

/// A small file or a pipe, in UTF-8 or UTF-16, as UTF-8. `contents` says in messages what it should
/// hold. Throws UsageError.
std::string read_text_file(const std::string& file, const char* contents);

struct TextLine {
  std::string text;
  /// The file and the line, for messages.
  std::string origin;
};

/// Those that are not blank, trimmed. They may end as on any system.
std::vector<TextLine> read_lines(const std::string& file, const char* contents);

/// Text that is copied or matched once for each record has to be short.
inline constexpr std::size_t max_text_length = 1000;

/// Throws UsageError, which begins with `subject`, if it is longer.
void check_length(std::string_view text, const std::string& subject);

/// As a document's name, it means standard output.
inline constexpr const char* standard_stream = "-";

using TextSink = std::function<void(std::string_view text)>;

/// Throws UsageError if a document at this path would replace a run's own files, or a folder.
void check_document_path(const std::filesystem::path& path);

/// Makes the folders on the way. A plain file appears only once it is complete; a pipe, a device or
/// a link is written through.
void write_document(const std::filesystem::path& path,
                    const std::function<void(const TextSink&)>& fill);
void write_document(const std::filesystem::path& path, std::string_view text);

}  // namespace fftarena
