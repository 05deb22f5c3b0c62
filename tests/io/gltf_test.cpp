#include <rapidcheck.h>

#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <weft/core/file.hpp>
#include <weft/core/log.hpp>
#include <weft/io/gltf.hpp>
#include <weft/io/image_file.hpp>

#include "support/assets.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using enum ErrorCode;

template <class T>
std::string packed(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// A textured square, which tests edit through JSON pointers.
struct Gltf : testing::Test {
  Gltf() {
    set("/accessors/0/bufferView", addView(packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})));
    set("/accessors/1/bufferView", addView(packed<std::uint8_t>({0, 1, 2, 3})));
    saveImage(Image({2, 3}, Format::RGBA8Unorm), folder.path("a b.png"));
  }
  ~Gltf() override { setWarningHandler(previous); }

  void set(const std::string& pointer, std::string_view value) {
    document[json::json_pointer(pointer)] = json::parse(value);
  }
  /// Returns its index, as JSON.
  std::string addView(const std::string& bytes) {
    json& views = document["bufferViews"];
    views.push_back({{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", bytes.size()}});
    data += bytes;
    document["buffers"][0]["byteLength"] = data.size();
    return std::to_string(views.size() - 1);
  }
  Scene load(const GltfOptions& options = {}) {
    folder.write("data.bin", data);
    return loadGltf(folder.write("scene.gltf", document.dump()), options);
  }
  Geometry geometry() { return *load().mesh({0}).primitives.at(0).geometry; }

  testing::AssertionResult refuses(const std::string& pointer, std::string_view value,
                                   const std::string& mention, ErrorCode code = FileMalformed) {
    const json sound = document;
    set(pointer, value);
    testing::AssertionResult result = fails(code, [&] { load(); }, {"scene.gltf: ", mention});
    document = sound;
    return result;
  }

  TemporaryFolder folder;
  std::string data;
  json document = json::parse(R"({
    "asset": {"version": "2.0"},
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0}, "indices": 1, "mode": 5, "material": 0}]}],
    "materials": [{"emissiveTexture": {"index": 0}}],
    "textures": [{"source": 0}],
    "images": [{"uri": "a%20b.png"}, {"uri": "unused.png"}],
    "accessors": [{"componentType": 5126, "type": "VEC3", "count": 4},
                  {"componentType": 5121, "type": "SCALAR", "count": 4}],
    "buffers": [{"uri": "data.bin"}]})");
  std::vector<std::string> warnings;
  WarningHandler previous =
      setWarningHandler([this](std::string_view text) { warnings.emplace_back(text); });
};

TEST_F(Gltf, ConvertsEveryModeToAList) {
  const std::vector<std::pair<Topology, std::vector<std::uint32_t>>> expected{
      {Topology::Points, {0, 1, 2, 3}},
      {Topology::Lines, {0, 1, 2, 3}},
      {Topology::Lines, {0, 1, 1, 2, 2, 3, 3, 0}},
      {Topology::Lines, {0, 1, 1, 2, 2, 3}},
      {Topology::Triangles, {0, 1, 2}},
      {Topology::Triangles, {0, 1, 2, 1, 3, 2}},
      {Topology::Triangles, {1, 2, 0, 2, 3, 0}}};
  for (std::size_t mode = 0; mode < expected.size(); ++mode) {
    set("/meshes/0/primitives/0/mode", std::to_string(mode));
    const Geometry read = geometry();
    EXPECT_EQ(std::pair(read.topology, read.indices), expected[mode]) << mode;
  }
}

TEST_F(Gltf, ReadsInterleavedAndNormalisedAttributes) {
  const std::string vertex = packed<std::int16_t>({-32768, 32767}) + std::string("\xFF\0\x33\0", 4);
  const std::string view = addView(vertex + vertex + vertex + vertex);
  set("/bufferViews/2/byteStride", "8");
  set("/accessors/2", R"({"componentType": 5122, "type": "VEC2", "count": 4, "normalized": true})");
  set("/accessors/3", R"({"componentType": 5121, "type": "VEC3", "count": 4, "normalized": true,
                          "byteOffset": 4})");
  set("/accessors/2/bufferView", view);
  set("/accessors/3/bufferView", view);
  set("/meshes/0/primitives/0/attributes", R"({"POSITION": 0, "TEXCOORD_1": 2, "COLOR_0": 3})");
  EXPECT_EQ(geometry().uvs[1].at(3), vec2(-1, 1));
  EXPECT_EQ(geometry().colors.at(3), vec4(1, 0, 0.2F, 1));
  set("/accessors/2/normalized", "false");
  EXPECT_EQ(geometry().uvs[1].at(0), vec2(-32768, 32767));
}

TEST_F(Gltf, AppliesSparseValuesOverAViewOrZeros) {
  set("/accessors/0/sparse", R"({"count": 1, "indices": {"componentType": 5123}})");
  set("/accessors/0/sparse/indices/bufferView", addView(packed<std::uint16_t>({2, 4})));
  set("/accessors/0/sparse/values/bufferView", addView(packed<float>({7, 8, 9})));
  EXPECT_THAT(geometry().positions,
              ElementsAre(vec3(0), vec3(1, 0, 0), vec3(7, 8, 9), vec3(1, 1, 0)));
  document["accessors"][0].erase("bufferView");
  EXPECT_THAT(geometry().positions, ElementsAre(vec3(0), vec3(0), vec3(7, 8, 9), vec3(0)));
  EXPECT_TRUE(refuses("/accessors/0/sparse/indices/byteOffset", "2", "element 4 of 4"));
  EXPECT_TRUE(refuses("/accessors/0/count", "2e9", "accessors[0]", LimitExceeded));
}

TEST_F(Gltf, SharesGeometryAndKeepsOnlyTheVerticesInUse) {
  set("/accessors/1/byteOffset", "1");
  set("/accessors/1/count", "3");
  set("/meshes/0/primitives/1", R"({"attributes": {"POSITION": 0}, "indices": 1, "mode": 5})");
  const Scene scene = load();
  const std::vector<Primitive>& primitives = scene.mesh({0}).primitives;
  EXPECT_EQ(primitives.at(0).geometry, primitives.at(1).geometry);
  EXPECT_THAT(primitives[0].geometry->positions,
              ElementsAre(vec3(1, 0, 0), vec3(0, 1, 0), vec3(1, 1, 0)));
  EXPECT_EQ(scene.material(primitives[1].material).metallic, 1);
  EXPECT_EQ(scene.material(primitives[1].material).roughness, 1);
}

TEST_F(Gltf, ReadsMaterialsAndSamplers) {
  EXPECT_EQ(load().material({0}).emissiveMap.sampler.anisotropy, 8);
  set("/samplers", R"([{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}])");
  set("/textures/0/sampler", "0");
  set("/materials/0", R"({"alphaMode": "MASK", "emissiveFactor": [1, 0.5, 0],
    "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4},
                   "KHR_materials_ior": {"ior": 2}, "KHR_materials_unlit": {}},
    "normalTexture": {"index": 0, "scale": 3, "extensions": {
      "KHR_texture_transform": {"offset": [1, 2], "texCoord": 1}}}})");
  const Scene scene = load();
  const Material& material = scene.material({0});
  EXPECT_EQ(material.alphaMode, AlphaMode::Mask);
  EXPECT_EQ(material.emissive, vec3(4, 2, 0));
  EXPECT_EQ(material.ior, 2);
  EXPECT_EQ(material.normalScale, 3);
  EXPECT_TRUE(material.unlit);
  const TextureMap& map = material.normalMap;
  EXPECT_EQ(map.offset, vec2(1, 2));
  EXPECT_EQ(map.uvSet, 1U);
  EXPECT_EQ(
      map.sampler,
      (Sampler{
          .magnify = Filter::Nearest, .mips = false, .wrapU = Wrap::Clamp, .wrapV = Wrap::Mirror}));
  EXPECT_EQ(std::get<0>(scene.image(map.image))->size(), (Size{2, 3}));
}

TEST_F(Gltf, ChoosesTheSceneAndOrdersItsCameras) {
  set("/cameras", R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}},
    {"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 9}}])");
  set("/extensions/KHR_lights_punctual/lights", R"([{"type": "spot"}])");
  set("/nodes", R"([{"camera": 1}, {"camera": 0, "translation": [1, 0, 0]},
    {"children": [0, 1], "scale": [2, 2, 2]}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}])");
  EXPECT_EQ(load().environment.radiance, vec3(0));
  set("/scenes", R"([{"nodes": [2]}, {"nodes": [3]}])");
  const Scene scene = load();
  EXPECT_TRUE(scene.environment.image);
  const std::vector<NodeId> cameras = scene.cameras();
  ASSERT_EQ(cameras.size(), 2U);
  EXPECT_EQ(scene.node(cameras[0]).id, 2U);
  EXPECT_EQ(scene.camera(cameras[0]).position(), dvec3(2, 0, 0));
  EXPECT_EQ(scene.camera(cameras[1]).lens.authoredAspect, 2);
  set("/scene", "1");
  EXPECT_EQ(load().nodes().size(), 1U);
}

TEST_F(Gltf, ReadsAVeryDeepTree) {
  constexpr std::size_t depth = 50000;
  for (std::size_t index = 1; index < depth; ++index) {
    document["nodes"][index]["children"][0] = index - 1;
  }
  EXPECT_EQ(load().nodes().size(), depth);
}

TEST_F(Gltf, NamesThePlaceOfEachFault) {
  EXPECT_TRUE(refuses("/asset/version", R"("1.0")", "glTF 2", Unsupported));
  EXPECT_TRUE(refuses("/nodes/0/mesh", "1", "nodes[0].mesh is 1"));
  EXPECT_TRUE(refuses("/nodes/0/mesh", "-1", "whole number"));
  EXPECT_TRUE(refuses("/nodes/0/children", "[0]", "cycle"));
  EXPECT_TRUE(refuses("/nodes/1/children", "[0, 0]", "already a child"));
  EXPECT_TRUE(refuses("/nodes/0/scale", "[1, 1e300, 1]", "nodes[0].scale[1]"));
  EXPECT_TRUE(refuses("/nodes/0/matrix", "[1]", "16 numbers"));
  EXPECT_TRUE(refuses("/accessors/0/count", "5", "reaches byte 60"));
  EXPECT_TRUE(refuses("/accessors/0/count", "3", "vertex 3 of 3"));
  EXPECT_TRUE(refuses("/accessors/0/count", "null", "accessors[0].count is missing"));
  EXPECT_TRUE(refuses("/accessors/0/type", R"("VEC2")", "2 components"));
  EXPECT_TRUE(refuses("/accessors/1/componentType", "5120", "unsigned"));
  EXPECT_TRUE(refuses("/bufferViews/0/byteStride", "4", "byteStride"));
  EXPECT_TRUE(refuses("/bufferViews/0/byteOffset", "8", "bufferViews[0]"));
  EXPECT_TRUE(refuses("/buffers/0/byteLength", "99", "data.bin has 52 bytes of 99"));
  EXPECT_TRUE(refuses("/buffers/0/uri", R"("gone.bin")", "gone.bin", FileUnreadable));
  EXPECT_TRUE(refuses("/buffers/0/uri", R"("data:;base64,!")", "base64"));
  EXPECT_TRUE(refuses("/textures/0/source", "1", "unused.png", FileUnreadable));
  EXPECT_TRUE(refuses("/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression",
                      R"({"bufferView": 0})", "damaged"));
  EXPECT_TRUE(refuses("/bufferViews/0/extensions/EXT_meshopt_compression",
                      R"({"buffer": 0, "byteLength": 48, "count": 4, "byteStride": 12,
                          "mode": "ATTRIBUTES"})",
                      "damaged"));
  folder.write("cut.png", readFile(folder.path("a b.png")).substr(0, 45));
  EXPECT_TRUE(refuses("/images/0/uri", R"("cut.png")", "cut.png"));
  data.replace(0, 4, packed({std::numeric_limits<float>::quiet_NaN()}));
  EXPECT_TRUE(fails(FileMalformed, [&] { load(); }, {"not finite"}));
}

TEST_F(Gltf, RefusesBrokenContainers) {
  const auto loading = [&](const std::string& text) {
    return [path = folder.write("f.gltf", text)] { loadGltf(path); };
  };
  EXPECT_TRUE(fails(FileMalformed, loading("{\n\"asset\":\n}"), {"f.gltf:3:"}));
  EXPECT_TRUE(fails(FileMalformed, loading("{\n\"a\": 1e999}"), {"f.gltf:2:"}));
  EXPECT_TRUE(fails(FileMalformed, loading(""), {"f.gltf:1:"}));
  EXPECT_TRUE(fails(LimitExceeded, loading(std::string(100000, '['))));
  EXPECT_TRUE(fails(FileMalformed, loading("glTF" + packed({2, 99})), {"12 bytes of 99"}));
  EXPECT_TRUE(fails(FileMalformed, loading("glTF" + packed({2, 20, -1}) + "JSON"), {"truncated"}));
}

TEST_F(Gltf, NamesUnsupportedExtensions) {
  set("/extensionsUsed", R"(["X_one", "KHR_materials_unlit", "KHR_texture_basisu"])");
  set("/textures/0/extensions/KHR_texture_basisu/source", "1");
  EXPECT_TRUE(load().material({0}).emissiveMap);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("X_one, KHR_texture_basisu")));
  EXPECT_TRUE(refuses("/extensionsRequired", R"(["X_one"])", "X_one", Unsupported));
}

TEST_F(Gltf, StaysWithinTheAssetRoot) {
  TemporaryFolder other;
  const std::filesystem::path outside = other.write("data.bin", data);
  const std::string sibling = outside.parent_path().filename() / "data.bin";
  std::filesystem::create_symlink(outside, folder.path("link.bin"));
  for (const std::string& uri :
       {"../" + sibling, "%2e%2e%2f" + sibling, outside.string(), std::string("link.bin")}) {
    EXPECT_TRUE(refuses("/buffers/0/uri", json(uri).dump(), "--asset-root", FileUnreadable));
  }
  EXPECT_TRUE(refuses("/buffers/0/uri", R"("scheme://data.bin")", "URL", Unsupported));
  set("/buffers/0/uri", R"("link.bin")");
  EXPECT_EQ(load({.assetRoot = folder.path("..")}).nodes().size(), 1U);
}

TEST_F(Gltf, AnyOneEditLoadsOrNamesTheFile) {
  const json sound = document.flatten();
  const json values =
      json::parse(R"([null, -1, 0, 1, 2, 0.5, 5125, 4294967296, "", [], {}, true])");
  EXPECT_TRUE(rc::check([&] {
    const auto pick = [](const json& from) {
      return *rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(from.size())));
    };
    document = sound.unflatten();
    set(std::next(sound.begin(), pick(sound)).key(),
        std::next(values.begin(), pick(values))->dump());
    try {
      load();
    } catch (const Error& error) {
      RC_ASSERT(error.context().file == folder.path("scene.gltf"));
    }
  }));
}

TEST_F(Gltf, LoadsEverySampleModel) {
  WEFT_REQUIRE_ASSETS();
  int loaded = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(assetPath("models"))) {
    const std::filesystem::path& path = entry.path();
    if (path.stem() == "CesiumBalloonKTX2") {
      EXPECT_TRUE(fails(Unsupported, [&] { loadGltf(path); }, {"KHR_texture_basisu"}));
    } else if (path.extension() == ".gltf" || path.extension() == ".glb") {
      EXPECT_GT(loadGltf(path).bounds().radius(), 0) << path;
      ++loaded;
    }
  }
  EXPECT_GE(loaded, 28);
  const Bounds unitBox = loadGltf(assetPath("models/Box-Draco/Box.gltf")).bounds();
  EXPECT_NEAR(unitBox.radius(), std::numbers::sqrt3 / 2, 1e-3);
  EXPECT_EQ(loadGltf(assetPath("models/SimpleInstancing.glb")).node({0}).instances.size(), 125U);
}

}  // namespace
}  // namespace weft::test
