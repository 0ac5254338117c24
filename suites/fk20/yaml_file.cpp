#include "suites/fk20/yaml_file.hpp"

#ifdef FFTARENA_HAVE_YAML
#include <yaml.h>
#endif

#include <map>

#include <fmt/format.h>

#include <fftarena/errors.hpp>
#include <fftarena/interface.hpp>

#include "suites/fk20/text_file.hpp"

namespace fftarena::fk20 {

#ifdef FFTARENA_HAVE_YAML
namespace {

/// It reads events, and not a whole document, so that it can stop at a limit.
class YamlReader : public Interface {
 public:
  explicit YamlReader(const std::string& path)
      : path_(path), text_(read_file(path, 512 * mebibyte, "no test vector is that long")) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()),
                                 text_.size());
  }

  ~YamlReader() override {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::shared_ptr<const YamlNode> document() {
    advance();
    if (advance() != YAML_DOCUMENT_START_EVENT) {
      throw UsageError(fmt::format("{} is empty", path_));
    }
    advance();
    auto root = node(0);
    advance();
    if (advance() != YAML_STREAM_END_EVENT) {
      fail("a second document starts here, and a file may have only one");
    }
    return root;
  }

 private:
  static constexpr int max_depth = 8;
  static constexpr Size max_events = Size{1} << 19;

  [[nodiscard]] Size line() const { return static_cast<Size>(event_.start_mark.line) + 1; }
  [[noreturn]] void fail(const std::string& cause) const { fail_at_line(path_, line(), cause); }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      const std::string cause =
          fmt::format("it is no YAML: {}", parser_.problem != nullptr ? parser_.problem : "");
      if (parser_.error == YAML_READER_ERROR) {
        throw UsageError(fmt::format("{}, byte {}: {}", path_, parser_.problem_offset, cause));
      }
      fail_at_line(path_, static_cast<Size>(parser_.problem_mark.line) + 1, cause);
    }
    if (++events_ > max_events) {
      fail(fmt::format("the file has more than {} values", max_events));
    }
    return event_.type;
  }

  static std::string text_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
  }

  /// The one that starts with the present event.
  std::shared_ptr<const YamlNode> node(int depth) {
    if (event_.type == YAML_ALIAS_EVENT) {
      const auto found = anchors_.find(text_of(event_.data.alias.anchor));
      if (found == anchors_.end()) {
        fail("no anchor has the name of this alias");
      }
      return found->second;
    }
    if (depth > max_depth) {
      fail(fmt::format("it is nested more than {} deep", max_depth));
    }
    YamlNode made{.line = line()};
    std::string anchor;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = text_of(event_.data.scalar.anchor);
      made.text.assign(reinterpret_cast<const char*>(event_.data.scalar.value),
                       event_.data.scalar.length);
    } else {
      const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
      anchor =
          text_of(is_map ? event_.data.mapping_start.anchor : event_.data.sequence_start.anchor);
      made.kind = is_map ? YamlNode::Kind::map : YamlNode::Kind::list;
      while (advance() != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
        made.items.push_back(node(depth + 1));
      }
    }
    return anchors_[anchor] = std::make_shared<YamlNode>(std::move(made));
  }

  std::string path_;
  std::string text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  Size events_ = 0;
  std::map<std::string, std::shared_ptr<const YamlNode>> anchors_;
};

}  // namespace

std::shared_ptr<const YamlNode> read_yaml(const std::string& path) {
  return YamlReader(path).document();
}
#else
std::shared_ptr<const YamlNode> read_yaml(const std::string& path) {
  throw UsageError(fmt::format("cannot read {}: this build has no libyaml", path));
}
#endif

}  // namespace fftarena::fk20
