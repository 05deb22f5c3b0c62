#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weft::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = -1;  ///< Below 0 if a signal ended it.
  std::string out{};
  std::string err{};
};

/// Runs programs, with no shell, in a new folder that is the current one during the test.
///
/// It holds `scene.gltf`: an unlit triangle of linear colour (0.5, 0.25, 0), with corners (0, 0,
/// 0), (1, 0, 0) and (0, 1, 0). The orthographic cameras "near" (2:1) and "aside" see only it, and
/// nothing. `lit.gltf` has the same triangle, white and Lambertian, under a sun of 1000π lux.
class ProgramTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// `variables` are NAME=VALUE, and hide those that the test inherited.
  static Outcome spawn(Words command, Words variables = {});
  static Outcome weft(Words arguments, Words variables = {});

 private:
  std::filesystem::path folder_;
  std::filesystem::path previous_;
};

}  // namespace weft::test
