#include "wgsl_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <weft/gpu/reflection.hpp>

namespace weft::wgsl {
namespace {

bool inWord(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

}  // namespace

std::string withoutComments(std::string_view text) {
  std::string code;
  code.reserve(text.size());
  std::size_t blockDepth = 0;
  bool inLine = false;
  bool inDirective = false;
  bool inPath = false;  // An include's path may hold slashes.
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    const std::string_view pair = inLine || inPath ? "" : text.substr(index, 2);
    if (letter == '\n' || letter == '\r') {
      inLine = inDirective = inPath = false;
      code += letter;
    } else if (pair == "/*" || (pair == "*/" && blockDepth > 0)) {
      blockDepth = pair == "/*" ? blockDepth + 1 : blockDepth - 1;
      code += "  ";
      ++index;
    } else if (inLine || blockDepth > 0 || pair == "//") {
      inLine = blockDepth == 0;
      const bool continuesCharacter = (static_cast<unsigned char>(letter) & 0xC0U) == 0x80;
      if (!continuesCharacter) code += ' ';
    } else {
      inDirective = inDirective || letter == '#';
      inPath = inPath != (inDirective && letter == '"');
      code += letter;
    }
  }
  return code;
}

std::vector<std::string_view> tokenize(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(text, inWord) - text.begin());
    const std::size_t length = std::max<std::size_t>(word, 1);
    if (std::isspace(static_cast<unsigned char>(text.front())) == 0) {
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return tokens;
}

bool isWord(std::string_view token) {
  return !token.empty() && inWord(static_cast<unsigned char>(token.front()));
}

std::string_view Cursor::take() {
  const std::string_view token = peek();
  if (!done()) rest_ = rest_.subspan(1);
  return token;
}

bool Cursor::skip(std::string_view token) {
  if (peek() != token) return false;
  take();
  return true;
}

Tokens Cursor::until(std::string_view end, bool inType) {
  const Tokens start = rest_;
  const std::string_view openers = inType ? "([{<" : "([{";
  const std::string_view closers = inType ? ")]}>" : ")]}";
  std::size_t depth = 0;
  std::size_t count = 0;
  for (; !done(); ++count) {
    const std::string_view token = take();
    if (depth == 0 && token == end) break;
    if (openers.find(token.front()) != std::string_view::npos) ++depth;
    if (closers.find(token.front()) != std::string_view::npos && depth > 0) --depth;
  }
  return start.first(count);
}

std::vector<Attribute> takeAttributes(Cursor& cursor) {
  std::vector<Attribute> attributes;
  while (cursor.skip("@")) {
    const std::string_view name = cursor.take();
    attributes.push_back({name, cursor.skip("(") ? cursor.until(")") : Tokens()});
  }
  return attributes;
}

}  // namespace weft::wgsl
