// Holds the code in README.md and docs/ to the examples, and follows every relative link.
#include <cmark.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <weft/core/file.hpp>
#include <weft/core/text.hpp>

namespace weft {
namespace {

namespace fs = std::filesystem;

struct CodeBlock {
  std::string language;
  std::string code;
  int line;
};

struct Page {
  std::vector<CodeBlock> blocks;
  std::vector<std::string> links;
  std::set<std::string> anchors;
};

/// As GitHub names a heading.
std::string anchorOf(cmark_node* heading) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      cmark_render_commonmark(heading, CMARK_OPT_DEFAULT, 0), &std::free);
  std::string anchor = lowerCase(text.get());
  anchor.erase(0, anchor.find(' ') + 1);
  std::ranges::replace(anchor, ' ', '-');
  std::erase_if(anchor, [](unsigned char c) { return !std::isalnum(c) && c != '-' && c != '_'; });
  return anchor;
}

void collect(cmark_node* node, Page& page) {
  const cmark_node_type type = cmark_node_get_type(node);
  if (type == CMARK_NODE_CODE_BLOCK) {
    page.blocks.push_back({cmark_node_get_fence_info(node), cmark_node_get_literal(node),
                           cmark_node_get_start_line(node)});
  }
  if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE)
    page.links.emplace_back(cmark_node_get_url(node));
  if (type == CMARK_NODE_HEADING) page.anchors.insert(anchorOf(node));
  for (cmark_node* child = cmark_node_first_child(node); child; child = cmark_node_next(child))
    collect(child, page);
}

Page parse(const std::string& markdown) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_DEFAULT), &cmark_node_free);
  Page page;
  collect(document.get(), page);
  return page;
}

std::map<fs::path, Page> manual() {
  std::map<fs::path, Page> pages;
  for (const char* folder : {PROJECT_FOLDER, PROJECT_FOLDER "/docs"}) {
    for (const fs::path& path : fs::directory_iterator(folder))
      if (path.extension() == ".md") pages[path] = parse(readTextFile(path));
  }
  return pages;
}

std::string withoutSpace(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c); });
  return text;
}

/// The rest of `code` from the first line that does not follow the others in `source`, which has
/// no white space. It is empty if all of it is quoted.
std::string unquotedPart(const std::string& code, const std::string& source) {
  std::istringstream lines(code);
  std::size_t from = 0;
  std::size_t offset = 0;
  for (std::string line; std::getline(lines, line); offset += line.size() + 1) {
    const std::string wanted = withoutSpace(line);
    if (wanted == "...") continue;
    from = source.find(wanted, from);
    if (from == std::string::npos) return code.substr(offset);
    from += wanted.size();
  }
  return {};
}

TEST(Manual, AQuoteMayRewrapAndSkipLinesButNotChangeOrReorderThem) {
  const std::string source = withoutSpace("a = f(1,\n      2);\nb = 2;\nc = 3;\n");
  EXPECT_EQ(unquotedPart("a = f(1, 2);\n\n...\n  c = 3;\n", source), "");
  EXPECT_EQ(unquotedPart("a = f(1, 2);\nb = 20;\n", source), "b = 20;\n");
  EXPECT_EQ(unquotedPart("c = 3;\nb = 2;\n", source), "b = 2;\n");
}

TEST(Manual, BlocksLinksAndAnchorsAreFoundWhereverTheyStand) {
  const Page page = parse(
      "## `weft effect FILE.wgsl`, or_not\n\n| [a](b.md#c) | `[d](e)` |\n\n- f\n\n  ```cpp\n  g;\n"
      "  ```\n");
  EXPECT_EQ(page.anchors, std::set<std::string>{"weft-effect-filewgsl-or_not"});
  EXPECT_EQ(page.links, std::vector<std::string>{"b.md#c"});
  ASSERT_EQ(page.blocks.size(), 1);
  EXPECT_EQ(page.blocks[0].code, "g;\n");
}

TEST(Manual, CodeIsQuotedFromTheExamples) {
  std::vector<std::string> examples;
  for (const auto& file : fs::recursive_directory_iterator(PROJECT_FOLDER "/examples"))
    if (file.is_regular_file()) examples.push_back(withoutSpace(readFile(file.path())));

  const std::set<std::string> quoted{"c++", "cmake", "cpp", "wgsl"};
  for (const auto& [path, page] : manual()) {
    for (const CodeBlock& block : page.blocks) {
      if (!quoted.contains(block.language)) continue;
      std::string least = block.code;
      for (const std::string& example : examples) {
        const std::string rest = unquotedPart(block.code, example);
        if (rest.size() < least.size()) least = rest;
      }
      if (least.empty()) continue;
      ADD_FAILURE_AT(path.c_str(), block.line)
          << "No file under examples/ has this block. The nearest lacks:\n"
          << least.substr(0, least.find('\n'));
    }
  }
}

TEST(Manual, LinksLeadSomewhere) {
  const std::map<fs::path, Page> pages = manual();
  for (const auto& [path, page] : pages) {
    for (const std::string& link : page.links) {
      if (link.find("://") != std::string::npos) continue;
      const std::size_t hash = link.find('#');
      const fs::path target =
          hash == 0 ? path : (path.parent_path() / link.substr(0, hash)).lexically_normal();
      EXPECT_TRUE(fs::exists(target)) << path << " links to " << link;
      if (hash == std::string::npos || !pages.contains(target)) continue;
      EXPECT_TRUE(pages.at(target).anchors.contains(link.substr(hash + 1)))
          << path << " links to " << link;
    }
  }
}

}  // namespace
}  // namespace weft
