#include "harness/cli/completion.hpp"

#include <ranges>
#include <set>

#include <fmt/format.h>

#include "harness/core/installation.hpp"

namespace fftarena {
namespace {

// Each falls back on files' names where the program offers nothing. Bash cuts words at an equals
// sign, so an option's value follows as a word of its own.
constexpr const char* bash_script = R"(_fftarena() {{
  local word words=()
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do [[ $word == = ]] || words+=("$word"); done
  mapfile -t COMPREPLY < <("$1" {0} "${{words[@]}}" "$2" 2>/dev/null)
}}
complete -o default -F _fftarena fftarena
)";

constexpr const char* zsh_script = R"zsh(_fftarena() {{
  local -a found=(${{(f)"$("${{words[1]}}" {0} "${{(@)words[2,CURRENT]}}" 2>/dev/null)"}})
  if (($#found)); then compadd -a found; else _files; fi
}}
compdef _fftarena fftarena
)zsh";

constexpr const char* fish_script = R"(function __fftarena_complete
  set -l words (commandline -opc)
  set -l last (commandline -ct)
  set -l found (fftarena {0} $words[2..] "$last" 2>/dev/null)
  if set -q found[1]; printf '%s\n' $found; else; __fish_complete_path "$last"; end
end
complete -c fftarena -f -a '(__fftarena_complete)'
)";

/// From the manifests, since loading the modules would take too long for a key press.
std::set<std::string> installed_names(const std::string& kind, const std::string& suite) {
  std::set<std::string> names;
  for (const Manifest& manifest : installed_modules()) {
    if (manifest.kind == kind && kind == "suite") {
      names.insert(manifest.suite);
    } else if (manifest.kind == kind && (suite.empty() || manifest.suite == suite)) {
      names.insert(manifest.provides.begin(), manifest.provides.end());
    }
  }
  return names;
}

}  // namespace

std::string completion_script(const std::string& shell) {
  const Strings scripts{{"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
  return fmt::format(fmt::runtime(scripts.at(shell)), completing_command);
}

std::string completions(const std::vector<std::string>& words, const Grammar& grammar,
                        std::map<std::string, std::vector<std::string>> choices) {
  const std::string last = words.empty() ? "" : words.back();
  // Only the last item of a list is completed.
  const std::string head = last.substr(0, last.rfind(',') + 1);
  std::string text;
  const auto offer = [&](const auto& names) {
    for (const std::string& name : names) {
      text += (head + name).starts_with(last) ? head + name + '\n' : "";
    }
  };
  if (words.size() < 2) {
    offer(std::views::keys(grammar));
    offer(std::vector<std::string>(last.starts_with('-') ? 1 : 0, "--help"));
    return text;
  }
  const std::string& command = words.front();
  if (!grammar.contains(command)) {
    return text;
  }
  const auto& options = grammar.at(command);
  std::string open_option;
  std::vector<std::string> positionals;
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    if (open_option.empty() && !words[i].starts_with('-')) {
      positionals.push_back(words[i]);
    }
    open_option =
        open_option.empty() && options.contains(words[i]) && options.at(words[i]) ? words[i] : "";
  }
  const bool takes_suite = options.contains("--preset") || command == "list";
  choices["--preset"] = preset_names;
  choices["--precision"] = {"f32", "f64", "f16", "bf16"};
  if (open_option == "--variant") {
    offer(installed_names("variants", takes_suite && !positionals.empty() ? positionals[0] : ""));
  } else if (!open_option.empty()) {
    offer(choices[open_option]);
  } else if (last.starts_with('-')) {
    offer(std::views::keys(options));
  } else if (positionals.empty() && takes_suite) {
    offer(installed_names("suite", ""));
  } else if (positionals.empty() && command == "completion") {
    offer(shells);
  }
  return text;
}

}  // namespace fftarena
