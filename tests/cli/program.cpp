#include "program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <weft/core/file.hpp>
#include <weft/io/output_file.hpp>

namespace weft::test {
namespace {

constexpr std::string_view triangle = R"({
  "asset": {"version": "2.0"},
  "buffers": [{"uri": "triangle.bin", "byteLength": 36}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                 "min": [0, 0, 0], "max": [1, 1, 0]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
  "cameras": [{"type": "orthographic",
               "orthographic": {"xmag": 0.2, "ymag": 0.1, "znear": 0.1, "zfar": 9}}],
  "scenes": [{"nodes": [0, 1, 2]}],)";

constexpr std::string_view unlit = R"(
  "extensionsUsed": ["KHR_materials_unlit"],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.25, 0, 1]},
                 "extensions": {"KHR_materials_unlit": {}}}],
  "nodes": [{"mesh": 0}, {"name": "near", "camera": 0, "translation": [0.3, 0.2, 1]},
            {"name": "aside", "camera": 0, "translation": [5, 0, 1]}]})";

constexpr std::string_view lit = R"(
  "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_specular"],
  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 3141.6}]}},
  "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0},
                 "extensions": {"KHR_materials_specular": {"specularFactor": 0}}}],
  "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0.3, 0.2, 1]},
            {"extensions": {"KHR_lights_punctual": {"light": 0}}}]})";

std::vector<char*> pointersTo(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

void inheritVariables(Words& variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('=') + 1);
    const auto hides = [&](const std::string& variable) { return variable.starts_with(name); };
    // The program must keep Mesa quiet by itself.
    if (name != "NODEVICE_SELECT=" && std::ranges::none_of(variables, hides)) {
      variables.emplace_back(text);
    }
  }
}

}  // namespace

void ProgramTest::SetUp() {
  std::string name = testing::TempDir() + "weft cli é-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  folder_ = name;
  previous_ = std::filesystem::current_path();
  std::filesystem::current_path(folder_);
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  writeFile("triangle.bin", std::as_bytes(std::span(corners)));
  writeFile("scene.gltf", std::string(triangle).append(unlit));
  writeFile("lit.gltf", std::string(triangle).append(lit));
}

void ProgramTest::TearDown() {
  if (folder_.empty()) return;
  std::filesystem::current_path(previous_);
  std::filesystem::remove_all(folder_);
}

Outcome ProgramTest::spawn(Words command, Words variables) {
  inheritVariables(variables);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  constexpr int flags = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout.txt", flags, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr.txt", flags, 0600);
  pid_t child = 0;
  const int failure = posix_spawn(&child, command.front().c_str(), &actions, nullptr,
                                  pointersTo(command).data(), pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (failure != 0 || waitpid(child, &status, 0) != child) return {.err = "it did not start"};
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile("stdout.txt"),
          readFile("stderr.txt")};
}

Outcome ProgramTest::weft(Words arguments, Words variables) {
  arguments.insert(arguments.begin(), WEFT_PROGRAM);
  return spawn(std::move(arguments), std::move(variables));
}

}  // namespace weft::test
