#include "batch/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <glm/common.hpp>
#include <weft/core/color.hpp>
#include <weft/core/text.hpp>
#include <weft/io/image_file.hpp>

#include "values.hpp"

namespace weft::app {
namespace {

namespace fs = std::filesystem;

bool hasExtension(const std::string& path, std::string_view extension) {
  return lowerCase(path).ends_with(extension);
}

void checkAovFormat(Aov aov, const std::string& path) {
  const bool bounded = aov != Aov::Depth && aov != Aov::Velocity;
  if (hasExtension(path, ".exr") || hasExtension(path, ".npy")) return;
  if (bounded && hasExtension(path, ".png")) return;
  throw UsageError(fmt::format("'{}' cannot hold {} exactly; end the name in {}", path,
                               aovNames.at(static_cast<std::size_t>(aov)),
                               bounded ? ".exr, .npy or .png" : ".exr or .npy"));
}

/// From 0 to 1, as a PNG shows it.
vec4 displayed(Aov aov, vec4 value) {
  if (aov == Aov::Normal) return {(vec3(value) + 1.0F) / 2.0F * value.a, value.a};
  if (aov != Aov::Albedo) return value;
  return {linearToSrgb(value.r), linearToSrgb(value.g), linearToSrgb(value.b), value.a};
}

Image inSixteenBits(Aov aov, const Image& image) {
  const Size size = image.size();
  Image result(size, aov == Aov::Ao ? Format::R32Uint : Format::RGBA32Uint);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) {
      result.set(x, y, glm::clamp(displayed(aov, image.at(x, y)), 0.0F, 1.0F) * 65535.0F + 0.5F);
    }
  }
  return result;
}

}  // namespace

std::vector<std::string> Outputs::paths() const {
  std::vector<std::string> all{color};
  for (const auto& [aov, path] : aovs) all.push_back(path);
  all.push_back(camera);
  std::erase(all, "");
  return all;
}

void Outputs::checkFormats() const {
  if (!color.empty()) colorFormatFor(color);
  for (const auto& [aov, path] : aovs) checkAovFormat(aov, path);
}

bool Outputs::allExist() const {
  std::error_code ignored;
  return std::ranges::all_of(
      paths(), [&](const std::string& path) { return fs::is_regular_file(path, ignored); });
}

Aov parseAov(std::string_view name) {
  const auto* const found = std::ranges::find(aovNames, name);
  expect(found != aovNames.end(), "one of " + listOf(aovNames), name);
  return static_cast<Aov>(found - aovNames.begin());
}

bool isVideo(const std::string& path) {
  return hasExtension(path, ".mp4") || hasExtension(path, ".webm");
}

Format colorFormatFor(const std::string& path) {
  return isVideo(path) ? Format::RGBA8Unorm : asUsage([&] { return imageFormatFor(path); });
}

void saveAov(Aov aov, const Image& image, const std::string& path) {
  if (hasExtension(path, ".png") && infoOf(image.format()).kind == TexelKind::Float) {
    saveImage(inSixteenBits(aov, image), path);
  } else {
    saveImage(image, path);
  }
}

std::string numbered(std::string pattern, std::uint64_t number) {
  const std::size_t last = pattern.rfind('#');
  if (last == std::string::npos) return pattern;
  const std::size_t first = pattern.find_last_not_of('#', last) + 1;
  const std::size_t width = last + 1 - first;
  return pattern.replace(first, width, fmt::format("{:0{}}", number, width));
}

std::string named(std::string_view pattern, const std::string& input) {
  constexpr std::string_view name = "{name}";
  constexpr std::string_view folder = "{folder}";
  std::string path;
  while (!pattern.empty()) {
    if (pattern.starts_with(name)) {
      path += fs::path(input).stem();
      pattern.remove_prefix(name.size());
    } else if (pattern.starts_with(folder)) {
      path += fs::absolute(input).lexically_normal().parent_path().filename();
      pattern.remove_prefix(folder.size());
    } else {
      path += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return path;
}

void makeFoldersFor(const std::string& path) {
  std::error_code ignored;
  fs::create_directories(fs::path(path).parent_path(), ignored);
}

std::uint64_t OutputClaims::hashOf(const std::string& path) {
  constexpr std::size_t mostFolders = 64;
  if (realFolders_.size() > mostFolders) realFolders_.clear();
  std::error_code failure;
  fs::path file = path;
  if (fs::is_symlink(file, failure)) file = file.parent_path() / fs::read_symlink(file, failure);
  const auto [folder, isNew] = realFolders_.try_emplace(file.parent_path());
  if (isNew) {
    const fs::path given = fs::absolute(file).parent_path();
    const fs::path real = fs::weakly_canonical(given, failure);
    folder->second = ((failure ? given : real) / "").lexically_normal();
  }
  return hashText(folder->second + file.filename().string());
}

void OutputClaims::claim(const std::string& path) {
  if (claimed_.insert(hashOf(path)).second) return;
  throw UsageError(fmt::format(
      "two outputs would both be '{}'; tell them apart with ####, {{name}} or {{folder}}", path));
}

}  // namespace weft::app
