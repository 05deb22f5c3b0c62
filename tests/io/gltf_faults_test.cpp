#include <fmt/core.h>

#include <limits>

#include "gltf_builder.hpp"
#include "support/errors.hpp"
#include "support/properties.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
using enum ErrorCode;

/// Gives the triangle a little of everything.
void enrich(Gltf& gltf) {
  gltf.primitive("/indices", gltf.accessor("SCALAR", 5121, {0, 1, 2}));
  gltf.primitive("/attributes/JOINTS_0", gltf.accessor("VEC4", 5121, std::string(12, '\0')));
  gltf.primitive("/attributes/WEIGHTS_0", gltf.floats("VEC4", std::vector(12, 0.25F)));
  gltf.set("/animations/0/samplers/0/input", gltf.floats("SCALAR", {0, 1, 2}));
  gltf.set("/animations/0/samplers/0/output", "0").primitive("/targets/0/POSITION", "5");
  gltf.set("/animations/0/channels/0", R"({"sampler": 0, "target": {"node": 1, "path": "scale"}})");
  gltf.set("/accessors/5", R"({"type": "VEC3", "componentType": 5126, "count": 3, "sparse": {
      "count": 3, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}})");
  gltf.set("/nodes", R"([{"mesh": 0, "skin": 0, "children": [1], "weights": [1]},
      {"camera": 0, "rotation": [0,0,0,1], "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}}}])");
  gltf.set("/skins/0/joints", "[1]").set("/scenes/0/nodes", "[0, 2]");
  gltf.set("/cameras/0", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  gltf.set("/extensions/KHR_lights_punctual/lights/0/type", R"("spot")").addTexture();
}

TEST(GltfFaults, EachBadValueIsNamed) {
  struct Fault {
    const char* pointer;
    const char* value;
    const char* mention;
    ErrorCode code = FileMalformed;
  };
  const std::vector<Fault> faults{
      {"/asset", "null", "not a glTF"},
      {"/asset/version", R"("1.0")", "only glTF 2", Unsupported},
      {"/extensionsRequired", R"(["KHR_materials_ior", "ACME_x"])", ": ACME_x;", Unsupported},
      {"/buffers/0/byteLength", "9999", "buffers[0] is truncated"},
      {"/buffers/0/uri", R"("lost.bin")", "lost.bin", FileUnreadable},
      {"/buffers/0/uri", R"(".")", "buffers[0].uri", FileUnreadable},
      {"/buffers/0/uri", R"("a%00.bin")", "null character"},
      {"/buffers/0/uri", R"("data:;base64,*")", "base64"},
      {"/buffers/0/uri", R"("https://example.invalid/a.bin")", "not fetched", Unsupported},
      {"/bufferViews/0/byteOffset", "9999", "bufferViews[0] reaches byte 10035"},
      {"/bufferViews/0/byteOffset", "-4", "bufferViews[0].byteOffset"},
      {"/bufferViews/0/byteStride", "4", "bufferViews[0].byteStride"},
      {"/bufferViews/0/extensions/EXT_meshopt_compression",
       R"({"buffer": 0, "byteLength": 36, "count": 3, "byteStride": 12, "mode": "ATTRIBUTES"})",
       "damaged"},
      {"/bufferViews/0/extensions/EXT_meshopt_compression",
       R"({"buffer": 0, "byteLength": 36, "count": 1e9, "byteStride": 12, "mode": "ATTRIBUTES"})",
       "MiB", LimitExceeded},
      {"/accessors/0/count", "4", "accessors[0] reaches byte 48"},
      {"/accessors/0/count", "null", "accessors[0].count is missing"},
      {"/accessors/0/count", "1.5", "accessors[0].count"},
      {"/accessors/0/count", "2", "refers to vertex 2 of 2"},
      {"/accessors/0/count", "1e10", "accessors[0].count", LimitExceeded},
      {"/accessors/0/type", R"("VEC2")", "2 components"},
      {"/accessors/0/componentType", "5124", "accessors[0].componentType"},
      {"/accessors/1/componentType", "5120", "unsigned"},
      {"/accessors/3/count", "2", "WEIGHTS_0 has 2 elements"},
      {"/accessors/5/count", "2e9", "accessors[5]", LimitExceeded},
      {"/accessors/5/sparse/count", "4", "sparse.count"},
      {"/accessors/5/sparse/indices", R"({"bufferView": 3, "componentType": 5125})", "of 3"},
      {"/meshes/0/primitives/0/mode", "7", "meshes[0].primitives[0].mode"},
      {"/meshes/0/primitives/0/attributes/WEIGHTS_0", "null", "WEIGHTS_0 is missing"},
      {"/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/bufferView", "0", "damaged"},
      {"/nodes/0/mesh", "1", "nodes[0].mesh is 1, but the length of meshes is 1"},
      {"/nodes/0/matrix", "[1]", "16 numbers"},
      {"/nodes/0/scale", "[1, 1e39, 1]", "nodes[0].scale[1]"},
      {"/nodes/1/children", "[0]", "cycle"},
      {"/nodes/2/children", "[2]", "cycle"},
      {"/nodes/2/children", "[1]", "already a child of nodes[0]"},
      {"/scene", "1", "scene is 1"},
      {"/skins/0/joints", "[]", "skins[0].joints"},
      {"/cameras/0/perspective/yfov", "45", "between 0 and pi"},
      {"/materials/0/alphaMode", "3", "materials[0].alphaMode must be a string"},
      {"/images/0", R"({"uri": "lost.png"})", "lost.png", FileUnreadable},
      {"/images/0", R"({"uri": "scene.glb"})", "images[0]", Unsupported},
      {"/bufferViews/5/byteLength", "45", "images[0]"},
      {"/bufferViews/4/byteOffset", "12", "times that go backwards"},
      {"/accessors/4/count", "2", "output has 9 numbers, and its keys need 6"},
  };
  for (const auto& [pointer, value, mention, code] : faults) {
    Gltf gltf;
    enrich(gltf);
    gltf.set(pointer, value);
    EXPECT_TRUE(fails(code, [&] { gltf.load(); }, {"scene.glb: ", mention})) << pointer;
  }
}

TEST(GltfFaults, NumbersThatAreNotFiniteAreRefused) {
  Gltf gltf;
  for (const float bad : {std::numeric_limits<float>::infinity(), std::nanf("")}) {
    gltf.primitive("/attributes/NORMAL", gltf.floats("VEC3", {0, 0, 1, 0, bad, 0, 0, 0, 1}));
    EXPECT_TRUE(fails(FileMalformed, [&] { gltf.load(); }, {"not finite, in element 1"}));
  }
  for (const std::string bad : {"1e999", "NaN"}) {
    const std::string path = gltf.folder.write("a.gltf", "{\n\"scene\": " + bad + "}");
    EXPECT_TRUE(fails(FileMalformed, [&] { loadGltf(path); }, {"a.gltf:2: "}));
  }
}

TEST(GltfFaults, OptionalExtensionsShareOneWarning) {
  const Warnings warnings;
  Gltf().set("/extensionsUsed", R"(["ACME_a", "KHR_materials_ior", "ACME_b"])").load();
  EXPECT_THAT(warnings.lines, testing::ElementsAre(testing::EndsWith(": ACME_a, ACME_b")));
}

TEST(GltfFaults, EveryTruncationIsRefused) {
  Gltf gltf;
  for (const std::string& whole : {gltf.glb(), gltf.text()}) {
    for (std::size_t length = 0; length < whole.size(); length += length < 24 ? 1 : 3) {
      const std::string path = gltf.folder.write("cut", whole.substr(0, length));
      ASSERT_TRUE(fails(FileMalformed, [&] { loadGltf(path); }, {path})) << length;
    }
  }
  const std::string longChunk =
      gltf.folder.write("cut", "glTF" + bytesOf<int>({2, 20, -1}) + "JSON");
  EXPECT_TRUE(fails(FileMalformed, [&] { loadGltf(longChunk); }, {"truncated"}));
  EXPECT_TRUE(fails(FileUnreadable, [&] { loadGltf(gltf.folder.path("none")); }, {"none"}));
  EXPECT_TRUE(fails(FileUnreadable, [&] { loadGltf(gltf.folder.path()); }));
}

TEST(GltfFaults, JsonDepthIsLimitedAndNodeDepthIsNot) {
  TemporaryFolder folder;
  const std::string nested = folder.write("nested.gltf", "{\"a\":" + std::string(100000, '['));
  EXPECT_TRUE(fails(LimitExceeded, [&] { loadGltf(nested); }, {"128 deep"}));

  constexpr int depth = 50000;
  std::string text = R"({"asset": {"version": "2.0"}, "nodes": [)";
  for (int child = 1; child <= depth; ++child) {
    text += fmt::format(R"({{"translation": [1,0,0], "children": [{}]}},)", child);
  }
  const Scene scene = loadGltf(folder.write("chain.gltf", text + R"({"name": "end"}]})"));
  EXPECT_EQ(scene.worldTransform(scene.findNode("end"))[3].x, depth);
}

TEST(GltfFaults, NothingOutsideTheAssetRootIsRead) {
  Gltf gltf;
  const std::string outside = gltf.folder.write("in-law/a.bin", gltf.binary);
  fs::create_directory(gltf.folder.path("in"));
  fs::create_symlink(outside, gltf.folder.path("in/link.bin"));
  fs::create_symlink("../in-law", gltf.folder.path("in/door"));
  for (const std::string uri : {"../in-law/a.bin", "%2e%2e%2fin-law/a.bin", R"(..\\in-law\\a.bin)",
                                outside.c_str(), "link.bin", "door/a.bin", "none/../link.bin"}) {
    const std::string path =
        gltf.folder.write("in/a.gltf", gltf.set("/buffers/0/uri", '"' + uri + '"').text());
    EXPECT_TRUE(fails(FileUnreadable, [&] { loadGltf(path); }, {"--asset-root"})) << uri;
    EXPECT_EQ(loadGltf(path, {.assetRoot = gltf.folder.path()}).bounds().max, dvec3(1, 1, 0));
  }
}

/// A file must be refused with a file's error, or give a scene that can be posed and measured.
void loadAndUse(const std::string& path) {
  Scene scene;
  try {
    scene = loadGltf(path);
  } catch (const Error& error) {
    RC_ASSERT(error.context().file == path && error.code() != InvalidArgument);
    return;
  }
  if (!scene.animations.empty()) poseScene(scene, {.time = 0.5});
  RC_ASSERT(scene.bounds().radius() >= 0);
}

TEST(GltfFaults, ChangedValuesNeverEscapeTheChecks) {
  const Warnings quiet;
  Gltf gltf;
  enrich(gltf);
  const std::vector<std::string> pointers = gltf.pointers();
  const std::vector<std::string> values{
      "0",   "1",    "2",    "3",    "5",    "-1", "0.5", "255",  "5121", "5123",  "5126",
      "2e9", "1e12", "3e38", "null", "true", "[]", "[0]", "[[]]", "{}",   R"("")", R"("MAT4")"};
  const std::string whole = gltf.text();
  EXPECT_TRUE(holdsFor(600, [&] {
    gltf.set("", whole).set(pointers[pick(pointers.size())], values[pick(values.size())]);
    loadAndUse(gltf.folder.write("changed.glb", gltf.glb()));
  }));
}

TEST(GltfFaults, ChangedBytesNeverEscapeTheChecks) {
  const Warnings quiet;
  Gltf gltf;
  enrich(gltf);
  const std::string whole = gltf.glb();
  EXPECT_TRUE(holdsFor(600, [&] {
    std::string bytes = whole;
    const std::size_t reach = oneIn(2) ? gltf.binary.size() : bytes.size();
    for (std::uint32_t change = pick(3); change < 3; ++change) {
      bytes[bytes.size() - 1 - pick(reach)] = static_cast<char>(pick(256));
    }
    loadAndUse(gltf.folder.write("changed.glb", bytes));
  }));
}

TEST(GltfAssets, EveryModelLoadsExceptKtx2) {
  WEFT_REQUIRE_ASSETS();
  int count = 0;
  for (const fs::path& path : fs::recursive_directory_iterator(assetPath("models"))) {
    if (path.extension() != ".glb" && path.extension() != ".gltf") continue;
    ++count;
    if (path.stem().native().ends_with("KTX2")) {
      EXPECT_TRUE(fails(Unsupported, [&] { loadGltf(path); }, {"KHR_texture_basisu"}));
      continue;
    }
    Scene scene = loadGltf(path);
    if (!scene.animations.empty()) poseScene(scene, {.time = 0.3});
    EXPECT_GT(scene.bounds().radius(), 0) << path;
  }
  EXPECT_GT(count, 0);
}

TEST(GltfAssets, CompressedModelsHaveTheirTrueShapes) {
  WEFT_REQUIRE_ASSETS();
  const auto load = [](const std::string& name) { return loadGltf(assetPath("models/" + name)); };
  const Scene draco = load("Box-Draco/Box.gltf");
  EXPECT_EQ(geometryOf(draco).indices.size(), 36);
  EXPECT_LT(glm::distance(draco.bounds().max, dvec3(0.5)), 0.005);

  const Scene quantized = load("AnimatedMorphCube-Quantized/AnimatedMorphCube.gltf");
  EXPECT_LT(glm::distance(quantized.bounds().max, dvec3(1)), 0.005);

  // The octahedral filter gives unit normals only if the whole of meshopt's decoding is right.
  const Scene meshopt = load("HotelRoom.glb");
  ASSERT_FALSE(geometryOf(meshopt).normals.empty());
  for (const vec3& normal : geometryOf(meshopt).normals) ASSERT_NEAR(glm::length(normal), 1, 0.02);

  const Scene webp = load("BathDay.glb");
  EXPECT_GT(std::get<0>(webp.image({0}))->size().area(), 1);
}

}  // namespace
}  // namespace weft::test
