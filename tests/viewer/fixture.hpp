#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <thread>
#include <weft/core/file.hpp>
#include <weft/io/output_file.hpp>

#include "support/pixels.hpp"
#include "viewer/reloader.hpp"

namespace weft::viewer {

inline constexpr vec3 black{0, 0, 0};
inline constexpr vec3 red{1, 0, 0};
inline constexpr vec3 green{0, 1, 0};
inline constexpr vec3 blue{0, 0, 1};

/// In a folder of its own, with squares.gltf: an unlit red square over a green one, which slides
/// right by a metre a second. A metre is a quarter of the picture's height.
class ViewerTest : public testing::Test {
 protected:
  static constexpr uvec2 upper{16, 12};
  static constexpr uvec2 lower{16, 20};

  void SetUp() override {
    std::filesystem::create_directory(folder_);
    std::filesystem::current_path(folder_);
    save("squares.gltf", readFile(SQUARES));
    save("look.json", R"({"tonemap": "none", "dither": false, "background": "#000000",
                          "aa": "none", "ao.enabled": false, "bloom.enabled": false})");
  }

  void TearDown() override {
    std::filesystem::current_path(folder_.parent_path());
    std::filesystem::remove_all(folder_);
  }

  /// By renaming, as many editors do. Each version has a later time, however coarse the clock.
  void save(const std::string& path, std::string_view text) {
    writeFile(path, text);
    std::filesystem::last_write_time(path, clock_ += std::chrono::seconds(1));
  }

  void replaceIn(const std::string& path, std::string_view from, std::string_view to) {
    std::string text = readFile(path);
    save(path, text.replace(text.find(from), from.size(), to));
  }

  void start() { reloader.emplace(session, options); }

  /// Until the reloader has dealt with all that was saved.
  void reload() {
    for (int quiet = 0; quiet < 3; quiet = reloader->isLoading() ? 0 : quiet + 1) {
      reloader->poll();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  [[nodiscard]] testing::AssertionResult shows(uvec2 pixel, vec3 color) {
    session.advance(0);
    return test::near(vec3(session.picture().read().at(pixel.x, pixel.y)), color, 0.01F);
  }

  [[nodiscard]] std::string problems() const {
    std::string all;
    for (const auto& [topic, text] : session.notices.problems()) all += text;
    return all;
  }

  app::SceneOptions options{.scene = "squares.gltf",
                            .environment = "none",
                            .edits = {.time = 0},
                            .settings = {{.file = "look.json"}}};
  Session session{test::device(), {32, 32}};
  std::optional<Reloader> reloader;

 private:
  std::filesystem::path folder_ = testing::TempDir() + "weft-viewer-" + std::to_string(getpid());
  std::filesystem::file_time_type clock_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace weft::viewer
