#include "composer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "device_state.hpp"
#include "shader_source.hpp"
#include "wgsl_tokens.hpp"

namespace weft {
namespace gpu {
namespace {

std::string_view leadingName(std::string_view text) {
  const auto inName = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  return {text.begin(), std::ranges::find_if_not(text, inName)};
}

/// The `x` of a text that begins `function(x)`.
std::optional<std::string_view> argumentOf(std::string_view text, std::string_view function) {
  if (!text.starts_with(function) || text.substr(function.size(), 1) != "(") return std::nullopt;
  const std::string_view name = leadingName(text.substr(function.size() + 1));
  if (text.substr(function.size() + 1 + name.size(), 1) != ")") return std::nullopt;
  return name;
}

/// Applies `#include`, `#if` and `$NAME`.
class Preprocessor {
 public:
  Preprocessor(const Shader& shader, Inquiry& inquiry, Composed& result)
      : shader_(shader), inquiry_(inquiry), result_(result) {}

  void include(const std::string& path) {
    constexpr std::size_t maxDepth = 64;
    const std::optional<ShaderFile> file = shader_.source()->find(path);
    if (!file) throw fault(fmt::format("cannot find '{}' to include", path));
    if (!included_.insert(path).second) return;
    if (++depth_ > maxDepth) throw fault(fmt::format("includes nest more than {} deep", maxDepth));

    std::vector<Branch> branches;
    forEachLine(wgsl::withoutComments(file->text),
                [&](std::string_view line, std::uint32_t number) {
                  here_ = {file->path, number};
                  if (trimmed(line).starts_with('#')) {
                    obey(trimmed(line), branches);
                  } else if (branches.empty() || branches.back().active) {
                    emit(line);
                  }
                });
    if (!branches.empty()) {
      here_ = {file->path, branches.back().line};
      throw fault("this #if has no #endif");
    }
    --depth_;
  }

 private:
  struct Branch {
    bool active;
    bool settled;  ///< No later branch can be taken.
    std::uint32_t line;
  };

  void obey(std::string_view line, std::vector<Branch>& branches) {
    const bool active = branches.empty() || branches.back().active;
    const std::string_view word = leadingName(line.substr(1));
    const std::string_view rest = line.substr(1 + word.size());
    if (const std::optional<std::string> path = includedPath(line, here_.file)) {
      if (path->empty()) throw fault("write an include as #include \"path\"");
      if (active) include(*path);
      return;
    }
    if (word == "if") {
      branches.push_back({false, !active, here_.line});
    } else if (word != "elif" && word != "else" && word != "endif") {
      throw fault(fmt::format("'#{}' is not #include, #if, #elif, #else or #endif", word));
    } else if (branches.empty()) {
      throw fault(fmt::format("this #{} has no #if", word));
    }
    if (word == "endif") {
      branches.pop_back();
      return;
    }
    Branch& branch = branches.back();
    branch.active = !branch.settled && (word == "else" || evaluate(rest));
    branch.settled = branch.settled || branch.active;
  }

  bool evaluate(std::string_view condition) {
    bool all = true;  // Of the terms since the last ||.
    for (;;) {
      const std::size_t split = condition.find_first_of("&|");
      all = all && evaluateTerm(trimmed(condition.substr(0, split)));
      if (split == std::string_view::npos) return all;
      const std::string_view joint = condition.substr(split, 2);
      if (joint != "&&" && joint != "||") throw badCondition();
      if (joint == "||" && std::exchange(all, true)) return true;
      condition.remove_prefix(split + 2);
    }
  }

  bool evaluateTerm(std::string_view condition) {
    const bool negated = condition.starts_with('!');
    condition = trimmed(condition.substr(negated ? 1 : 0));
    if (const auto name = argumentOf(condition, "has");
        name && condition.size() == name->size() + 5) {
      return inquiry_.isBound(*name) != negated;
    }
    if (condition.empty() || leadingName(condition) != condition) throw badCondition();
    const std::string* value = shader_.defines().find(condition);
    return (value != nullptr && *value != "0") != negated;
  }

  void emit(std::string_view line) {
    const std::size_t start = result_.text.size();
    for (std::size_t sign = line.find('$'); sign != std::string_view::npos; sign = line.find('$')) {
      result_.text += line.substr(0, sign);
      line.remove_prefix(sign + 1);
      line.remove_prefix(substitute(line));
      checkLength(0);
    }
    checkLength(line.size());
    result_.text += line;
    result_.text += '\n';
    // The compiler counts a tab as one column and draws it as four.
    std::replace(result_.text.begin() + static_cast<std::ptrdiff_t>(start), result_.text.end(),
                 '\t', ' ');
    const auto lines = std::ranges::count(std::string_view(result_.text).substr(start), '\n');
    result_.origins.insert(result_.origins.end(), static_cast<std::size_t>(lines), here_);
  }

  void checkLength(std::size_t more) const {
    constexpr std::size_t maxMebibytes = 16;
    if (result_.text.size() + more < maxMebibytes << 20U) return;
    throw fault(fmt::format("the shader is longer than {} MiB", maxMebibytes));
  }

  /// Emits what the text after a `$` stands for, and returns how long that text is.
  std::size_t substitute(std::string_view text) {
    if (const std::optional<std::string_view> name = argumentOf(text, "format")) {
      const std::optional<Format> format = inquiry_.formatOf(*name);
      if (!format) {
        throw fault(fmt::format("no texture is bound as '{}'; declare it with store()", *name),
                    ErrorCode::UndeclaredAccess);
      }
      result_.text += infoOf(*format).name;
      return text.find(')') + 1;
    }
    const std::string_view name = leadingName(text);
    const std::string* value = shader_.defines().find(name);
    if (value == nullptr) throw fault(fmt::format("${} is not defined", name));
    result_.text += wgsl::withoutComments(*value);
    return name.size();
  }

  [[nodiscard]] Error badCondition() const {
    return fault("a condition is made of NAME, has(variable), !, && and ||");
  }

  [[nodiscard]] Error fault(std::string cause, ErrorCode code = ErrorCode::ShaderInvalid) const {
    return {code, std::move(cause), {.file = std::string(here_.file), .line = here_.line}};
  }

  const Shader& shader_;
  Inquiry& inquiry_;
  Composed& result_;
  std::set<std::string> included_;
  std::size_t depth_ = 0;
  Composed::Origin here_;
};

Error faultAt(const Composed& composed, std::string_view token, std::string cause) {
  const Composed::Origin& origin = composed.origins.at(
      static_cast<std::size_t>(std::count(composed.text.data(), token.data(), '\n')));
  return {ErrorCode::ShaderInvalid,
          std::move(cause),
          {.file = std::string(origin.file), .line = origin.line, .remedy = "split it"}};
}

/// The compiler recurses once for each operator of an expression and each `else if` of a chain, and
/// overflows its stack on some tens of thousands.
void checkStatements(const Composed& composed, wgsl::Tokens tokens) {
  constexpr std::size_t maxTokens = 8192;
  std::vector<std::size_t> starts{0};  // Of the chain inside each open bracket.
  std::size_t length = 0;
  std::string_view previous;
  for (const std::string_view token : tokens) {
    const bool endsChain = token == ";" || token == "," || (previous == "}" && token != "else");
    length = endsChain ? starts.back() : length + 1;
    previous = token;
    if (token == "(" || token == "[" || token == "{") starts.push_back(length);
    if ((token == ")" || token == "]" || token == "}") && starts.size() > 1) {
      length = starts.back();
      starts.pop_back();
    }
    if (length <= maxTokens) continue;
    throw faultAt(composed, token,
                  fmt::format("a statement is more than {} tokens long", maxTokens));
  }
}

/// It does the same along declarations that name each other, and follows all of them from each
/// entry point.
void checkDeclarations(const Composed& composed, wgsl::Tokens tokens) {
  constexpr std::size_t maxDeclarations = 4096;
  constexpr std::size_t maxEntryPoints = 256;
  constexpr std::array<std::string_view, 6> keywords{"alias",    "const",  "fn",
                                                     "override", "struct", "var"};
  std::size_t declarations = 0;
  std::size_t entryPoints = 0;
  for (wgsl::Cursor cursor(tokens); !cursor.done();) {
    const std::string_view token = cursor.take();
    if (token == "{") cursor.until("}");
    if (std::ranges::count(keywords, token) != 0 && ++declarations > maxDeclarations) {
      throw faultAt(composed, token,
                    fmt::format("it has more than {} declarations", maxDeclarations));
    }
    const std::string_view next = cursor.peek();
    const bool isEntry =
        token == "@" && (next == "vertex" || next == "fragment" || next == "compute");
    if (isEntry && ++entryPoints > maxEntryPoints) {
      throw faultAt(composed, token,
                    fmt::format("it has more than {} entry points", maxEntryPoints));
    }
  }
}

/// Gives a group and a binding to each variable that lacks one.
void numberBindings(Composed& composed) {
  std::map<std::uint32_t, std::uint32_t> nextBinding;
  for (const wgsl::Resource& resource : composed.module.resources) {
    std::uint32_t& next = nextBinding[resource.group.value_or(passGroup)];
    if (resource.binding) next = std::max(next, *resource.binding + 1);
  }
  std::string text;
  std::size_t copied = 0;
  for (wgsl::Resource& resource : composed.module.resources) {
    const std::uint32_t group = resource.group.value_or(passGroup);
    std::string attributes = resource.group ? "" : fmt::format("@group({}) ", group);
    resource.group = group;
    if (!resource.binding) {
      // Each leaves the number before it free, for padFourthUniform.
      resource.binding = nextBinding[group] + 1;
      nextBinding[group] += 2;
      attributes += fmt::format("@binding({}) ", *resource.binding);
    }
    text.append(composed.text, copied, resource.position - copied);
    composed.insertions.push_back({text.size(), attributes.size()});
    text += attributes;
    copied = resource.position;
  }
  composed.text = text.append(composed.text, copied);
}

}  // namespace

bool Inquiry::isBound(std::string_view name) {
  return ask(name, Assumption::Question::Bound) != 0;
}

std::optional<Format> Inquiry::formatOf(std::string_view name) {
  const std::uint32_t format = ask(name, Assumption::Question::Format);
  return format == 0 ? std::nullopt : std::optional(static_cast<Format>(format - 1));
}

bool Inquiry::filters(std::string_view name) {
  return ask(name, Assumption::Question::Filters) != 0;
}

bool Inquiry::holds(const Assumption& assumption) const {
  return answer(assumption.name, assumption.question) == assumption.answer;
}

std::uint32_t Inquiry::ask(std::string_view name, Assumption::Question question) {
  const Assumption asked{hashText(name), question, answer(hashText(name), question)};
  const bool known = std::ranges::any_of(assumptions_, [&](const Assumption& other) {
    return other.name == asked.name && other.question == question;
  });
  if (!known) assumptions_.push_back(asked);
  return asked.answer;
}

std::uint32_t Inquiry::answer(std::uint64_t name, Assumption::Question question) const {
  const Binding* bound = table_.find(name);
  if (question == Assumption::Question::Bound) return bound != nullptr ? 1 : 0;
  const bool isTexture = bound != nullptr && bound->texture;
  if (question == Assumption::Question::Format) {
    return isTexture ? static_cast<std::uint32_t>(bound->texture.format()) + 1 : 0;
  }
  if (isTexture) return device_->canFilter(bound->texture.format()) ? 1 : 0;
  if (bound == nullptr || !bound->sampler) return 1;
  const Sampler& sampler = *bound->sampler;
  const bool nearest = sampler.magnify == Filter::Nearest && sampler.minify == Filter::Nearest &&
                       (sampler.betweenMips == Filter::Nearest || !sampler.mips);
  return nearest ? 0 : 1;
}

Composed compose(const Shader& shader, Inquiry& inquiry) {
  Composed composed;
  Preprocessor preprocessor(shader, inquiry, composed);
  for (const std::string& root : shader.source()->roots) preprocessor.include(root);
  const std::vector<std::string_view> tokens = wgsl::tokenize(composed.text);
  checkStatements(composed, tokens);
  checkDeclarations(composed, tokens);
  composed.module = wgsl::reflect(composed.text);
  numberBindings(composed);
  return composed;
}

}  // namespace gpu

wgsl::Module reflect(const Shader& shader) {
  const gpu::BindingTable nothing;
  gpu::Inquiry inquiry(nothing, nullptr);
  return gpu::compose(shader, inquiry).module;
}

std::uint64_t sourceHashOf(const Shader& shader) {
  return shader.source()->hash;
}

}  // namespace weft
