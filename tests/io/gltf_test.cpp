#include <fmt/core.h>

#include <numbers>

#include "gltf_builder.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

MATCHER_P(isNear, expected, "") {
  return glm::distance(dvec3(arg), dvec3(expected)) < 1e-6;
}

dvec3 placed(const Scene& scene, std::string_view node, const dvec3& point) {
  return scene.worldTransform(scene.findNode(node)) * dvec4(point, 1);
}

TEST(Gltf, ReadsEmbeddedAndExternalBuffersAlike) {
  Gltf gltf;
  const auto isTriangle = ElementsAre(vec3(0), vec3(1, 0, 0), vec3(0, 1, 0));
  EXPECT_THAT(geometryOf(gltf.load()).positions, isTriangle);
  gltf.folder.write("a b/é 100%.bin", gltf.binary);
  for (const std::string uri :
       {"a%20b/%C3%A9%20100%25.bin", "a b/é 100%.bin", R"(.\\a b\\é 100%.bin)",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}) {
    gltf.set("/buffers/0/uri", '"' + uri + '"');
    const Scene scene = loadGltf(gltf.folder.write("SCENE.GLTF", "\xEF\xBB\xBF" + gltf.text()));
    EXPECT_THAT(geometryOf(scene).positions, isTriangle) << uri;
  }
}

TEST(Gltf, ReadsInterleavedAccessors) {
  Gltf gltf;
  gltf.floats("VEC3", {1, 2, 3, 0, 0, 1, 4, 5, 6, 0, 1, 0, 7, 8, 9, 1, 0, 0});
  gltf.set("/bufferViews/1/byteStride", "24").set("/accessors/1/count", "3");
  gltf.set("/accessors/2", R"({"bufferView": 1, "byteOffset": 12, "componentType": 5126,
                               "type": "VEC3", "count": 3})");
  const Scene scene = gltf.primitive("/attributes", R"({"POSITION": 1, "NORMAL": 2})").load();
  EXPECT_THAT(geometryOf(scene).positions,
              ElementsAre(vec3(1, 2, 3), vec3(4, 5, 6), vec3(7, 8, 9)));
  EXPECT_THAT(geometryOf(scene).normals, ElementsAre(vec3(0, 0, 1), vec3(0, 1, 0), vec3(1, 0, 0)));
}

TEST(Gltf, ReadsIntegerAccessors) {
  Gltf gltf;
  const auto attribute = [&]<class T>(const std::string& name, const char* type, int component,
                                      const std::vector<T>& values, bool normalized) {
    gltf.primitive("/attributes/" + name,
                   gltf.accessor(type, component, bytesOf(values), normalized));
  };
  attribute("POSITION", "VEC3", 5122, std::vector<std::int16_t>{-9, 0, 300, 1, 0, 0, 0, 1, 0},
            false);
  attribute("NORMAL", "VEC3", 5120, std::vector<std::int8_t>{-128, 127, -127, 0, 0, 0, 0, 0, 0},
            true);
  attribute("COLOR_0", "VEC3", 5121, std::vector<std::uint8_t>{255, 51, 0, 0, 0, 0, 0, 0, 0}, true);
  attribute("TEXCOORD_0", "VEC2", 5123, std::vector<std::uint16_t>{65535, 13107, 0, 0, 0, 0}, true);
  attribute("TEXCOORD_1", "VEC2", 5122, std::vector<std::int16_t>{-32768, 32767, 0, 0, 0, 0}, true);
  const Geometry geometry = geometryOf(gltf.load());
  EXPECT_EQ(geometry.positions.at(0), vec3(-9, 0, 300));
  EXPECT_EQ(geometry.normals.at(0), vec3(-1, 1, -1));
  EXPECT_EQ(geometry.colors.at(0), vec4(1, 0.2F, 0, 1));
  EXPECT_EQ(geometry.uvs[0].at(0), vec2(1, 0.2F));
  EXPECT_EQ(geometry.uvs[1].at(0), vec2(-1, 1));
}

TEST(Gltf, ReadsSparseAccessorsOverAViewOrZeros) {
  Gltf gltf;
  gltf.view("\2");
  gltf.view(bytesOf<float>({7, 8, 9}));
  gltf.set("/accessors/0/sparse", R"({"count": 1, "values": {"bufferView": 2},
                                      "indices": {"bufferView": 1, "componentType": 5121}})");
  EXPECT_THAT(geometryOf(gltf.load()).positions,
              ElementsAre(vec3(0), vec3(1, 0, 0), vec3(7, 8, 9)));
  gltf.set("/accessors/0/bufferView", "null");
  EXPECT_THAT(geometryOf(gltf.load()).positions, ElementsAre(vec3(0), vec3(0), vec3(7, 8, 9)));
  gltf.set("/accessors/0/sparse", "null");
  EXPECT_THAT(geometryOf(gltf.load()).positions, ElementsAre(vec3(0), vec3(0), vec3(0)));
}

TEST(Gltf, TurnsEveryModeIntoAList) {
  const std::vector<std::pair<Topology, std::vector<std::uint32_t>>> modes{
      {Topology::Points, {0, 1, 2, 3, 4}},
      {Topology::Lines, {0, 1, 2, 3}},
      {Topology::Lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
      {Topology::Lines, {0, 1, 1, 2, 2, 3, 3, 4}},
      {Topology::Triangles, {0, 1, 2}},
      {Topology::Triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
      {Topology::Triangles, {1, 2, 0, 2, 3, 0, 3, 4, 0}}};
  Gltf gltf;
  gltf.primitive("/attributes/POSITION", gltf.floats("VEC3", std::vector<float>(15)));
  for (std::size_t mode = 0; mode < modes.size(); ++mode) {
    const Geometry geometry = geometryOf(gltf.primitive("/mode", std::to_string(mode)).load());
    EXPECT_EQ(std::pair(geometry.topology, geometry.indices), modes[mode]) << mode;
  }
}

TEST(Gltf, KeepsOnlyTheVerticesThatIndicesUse) {
  Gltf gltf;
  gltf.primitive("/attributes/POSITION", gltf.floats("VEC3", {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3}));
  for (const auto& [component, bytes] : {std::pair(5121, bytesOf<std::uint8_t>({3, 0, 2})),
                                         std::pair(5123, bytesOf<std::uint16_t>({3, 0, 2})),
                                         std::pair(5125, bytesOf<std::uint32_t>({3, 0, 2}))}) {
    const Scene scene =
        gltf.primitive("/indices", gltf.accessor("SCALAR", component, bytes)).load();
    EXPECT_THAT(geometryOf(scene).positions, ElementsAre(vec3(0), vec3(2), vec3(3)));
    EXPECT_THAT(geometryOf(scene).indices, ElementsAre(2, 0, 1));
  }
}

TEST(Gltf, PrimitivesShareTheirGeometry) {
  const Scene scene = Gltf().set("/meshes/0/primitives/1/attributes/POSITION", "0").load();
  EXPECT_EQ(scene.mesh({0}).primitives.at(0).geometry, scene.mesh({0}).primitives.at(1).geometry);
}

TEST(Gltf, BuildsTheNodeTreeOfTheDefaultScene) {
  Gltf gltf;
  gltf.set("/nodes", R"([
      {"name": "leaf", "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 2,0,0,1]},
      {"name": "root", "children": [0], "translation": [0,0,5], "rotation": [0,0,0.71,0.71],
       "scale": [3,1,1]},
      {"name": "other"}])");
  gltf.set("/scenes", R"([{"nodes": [2]}, {"nodes": [1]}])").set("/scene", "1");
  const Scene scene = gltf.load();
  EXPECT_THAT(placed(scene, "leaf", {1, 0, 0}), isNear(dvec3(0, 3, 5)));
  EXPECT_EQ(scene.node(scene.findNode("leaf")).id, 1);
  EXPECT_FALSE(scene.findNode("other"));
}

TEST(Gltf, ReadsCamerasInTheirOwnOrder) {
  Gltf gltf;
  gltf.set("/nodes", R"([{"camera": 2}, {"camera": 1}, {"camera": 0}])").set("/cameras", R"([
      {"type": "perspective", "perspective": {"yfov": 1, "znear": 2, "zfar": 9, "aspectRatio": 3}},
      {"type": "orthographic", "orthographic": {"xmag": 8, "ymag": 4, "znear": 0, "zfar": 7}},
      {"name": "sloppy", "type": "perspective", "perspective": {"yfov": 1, "znear": 0, "zfar": 0}}
  ])");
  const Scene scene = gltf.load();
  const auto lens = [&](std::size_t at) { return scene.camera(scene.cameras().at(at)).lens; };
  EXPECT_EQ(lens(0), (Lens{.yFov = 1, .zNear = 2, .zFar = 9, .authoredAspect = 3}));
  EXPECT_EQ(lens(1), (Lens{.projection = Projection::Orthographic,
                           .halfHeight = 4,
                           .zNear = 0,
                           .zFar = 7,
                           .authoredAspect = 2}));
  EXPECT_EQ(lens(2), Lens{.yFov = 1});
  EXPECT_EQ(scene.findNode("sloppy"), scene.cameras().at(2));
}

TEST(Gltf, ReadsLightsAndClampsTheirValues) {
  Gltf gltf;
  EXPECT_TRUE(gltf.load().environment.image);
  gltf.set("/nodes/0/extensions/KHR_lights_punctual/light", "0");
  const auto read = [&](const std::string& json) {
    const Scene scene = gltf.set("/extensions/KHR_lights_punctual/lights/0", json).load();
    EXPECT_FALSE(scene.environment.image);
    const Light light = scene.node(scene.nodeAt(0)).light.value();
    return std::tuple(light.type, light.color, light.intensity, light.range, light.innerConeAngle,
                      light.outerConeAngle);
  };
  constexpr float pi = std::numbers::pi_v<float>;
  EXPECT_EQ(read(R"({"type": "directional"})"),
            std::tuple(LightType::Directional, vec3(1), 1, 0, 0, pi / 4));
  EXPECT_EQ(read(R"({"type": "spot", "color": [1, 0, 0], "intensity": 20, "range": 3,
                     "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}})"),
            std::tuple(LightType::Spot, vec3(1, 0, 0), 20, 3, 0.25F, 0.5F));
  EXPECT_EQ(read(R"({"type": "spot", "spot": {"innerConeAngle": 3, "outerConeAngle": 2}})"),
            std::tuple(LightType::Spot, vec3(1), 1, 0, pi / 2, pi / 2));
  EXPECT_EQ(read(R"({"type": "point", "color": [-1, 1, 1], "intensity": -1, "range": -1})"),
            std::tuple(LightType::Point, vec3(0, 1, 1), 0, 0, 0, pi / 4));
}

TEST(Gltf, ReadsTexturesSamplersAndTheirTransforms) {
  Gltf gltf;
  EXPECT_EQ(gltf.addTexture().load().material({0}).baseColorMap.sampler, Sampler{.anisotropy = 8});
  gltf.set("/textures/0/sampler", "0");
  gltf.set("/samplers/0",
           R"({"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648})");
  gltf.set("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform",
           R"({"offset": [1, 2], "rotation": 3, "scale": [4, 5], "texCoord": 1})");
  const Scene scene = gltf.load();
  const TextureMap& map = scene.material({0}).baseColorMap;
  EXPECT_EQ(std::get<0>(scene.image(map.image))->at(0, 0), vec4(1, 0, 0, 1));
  EXPECT_EQ(std::tuple(map.offset, map.rotation, map.scale, map.uvSet),
            std::tuple(vec2(1, 2), 3, vec2(4, 5), 1U));
  EXPECT_EQ(map.sampler, (Sampler{.magnify = Filter::Nearest,
                                  .betweenMips = Filter::Nearest,
                                  .wrapU = Wrap::Clamp,
                                  .wrapV = Wrap::Mirror}));
  EXPECT_EQ(
      gltf.set("/samplers/0", R"({"minFilter": 9728})").load().material({0}).baseColorMap.sampler,
      (Sampler{.minify = Filter::Nearest, .mips = false}));
}

TEST(Gltf, DecodesAnImageOnceHoweverOftenItIsListed) {
  Gltf gltf;
  gltf.addTexture().set("/images", R"([{"uri": "red.png"}, {"uri": "red.png"}])");
  gltf.set("/textures/1/source", "1").set("/materials/0/emissiveTexture/index", "1");
  EXPECT_EQ(gltf.load().imageTable().size, 1);
}

TEST(Gltf, AKtx2TextureUsesItsFallbackAndUnusedImagesAreNotRead) {
  Gltf gltf;
  gltf.addTexture().set("/images/1/uri", R"("lost.ktx2")");
  gltf.set("/textures/0/extensions/KHR_texture_basisu/source", "1");
  EXPECT_TRUE(gltf.load().material({0}).baseColorMap);
}

TEST(Gltf, GivesEachTextureToItsOwnMap) {
  Gltf gltf;
  gltf.addTexture();
  const std::string pbr = "pbrMetallicRoughness/";
  const std::string khr = "extensions/KHR_materials_";
  const std::vector<std::string> slots{pbr + "baseColor",
                                       pbr + "metallicRoughness",
                                       "normal",
                                       "occlusion",
                                       "emissive",
                                       khr + "specular/specular",
                                       khr + "specular/specularColor",
                                       khr + "clearcoat/clearcoat",
                                       khr + "clearcoat/clearcoatRoughness",
                                       khr + "clearcoat/clearcoatNormal",
                                       khr + "sheen/sheenColor",
                                       khr + "sheen/sheenRoughness",
                                       khr + "transmission/transmission",
                                       khr + "volume/thickness",
                                       khr + "iridescence/iridescence",
                                       khr + "iridescence/iridescenceThickness",
                                       khr + "anisotropy/anisotropy"};
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const std::string info = "/materials/0/" + slots[slot] + "Texture";
    gltf.set(info + "/index", "0");
    gltf.set(info + "/extensions/KHR_texture_transform/rotation", std::to_string(slot + 1));
  }
  const Material m = gltf.load().material({0});
  float mark = 0;
  for (const TextureMap& map :
       {m.baseColorMap, m.metallicRoughnessMap, m.normalMap, m.occlusionMap, m.emissiveMap,
        m.specularMap, m.specularColorMap, m.clearcoat.map, m.clearcoat.roughnessMap,
        m.clearcoat.normalMap, m.sheen.colorMap, m.sheen.roughnessMap, m.transmission.map,
        m.transmission.thicknessMap, m.iridescence.map, m.iridescence.thicknessMap,
        m.anisotropy.map}) {
    EXPECT_EQ(map.rotation, ++mark);
  }
}

TEST(Gltf, ReadsTheFactorsOfEveryMaterialExtension) {
  Gltf gltf;
  const Material plain = gltf.load().material({0});
  EXPECT_EQ(std::tuple(plain.metallic, plain.roughness, plain.ior), std::tuple(1, 1, 1.5F));
  const Material m = gltf.primitive("/material", "0")
                         .set("/materials/0", R"({
    "pbrMetallicRoughness": {"baseColorFactor": [1,0,0,0.5], "metallicFactor": 7, "roughnessFactor": 0.1},
    "emissiveFactor": [0,1,0], "alphaMode": "MASK", "alphaCutoff": 0.2, "doubleSided": true,
    "extensions": {
      "KHR_materials_unlit": {}, "KHR_materials_ior": {"ior": 2},
      "KHR_materials_emissive_strength": {"emissiveStrength": 8},
      "KHR_materials_specular": {"specularFactor": 0.3, "specularColorFactor": [2,1,0]},
      "KHR_materials_clearcoat": {"clearcoatFactor": 0.4, "clearcoatRoughnessFactor": 0.5},
      "KHR_materials_sheen": {"sheenColorFactor": [0,0,1], "sheenRoughnessFactor": 0.6},
      "KHR_materials_transmission": {"transmissionFactor": 0.7},
      "KHR_materials_volume":
          {"thicknessFactor": 3, "attenuationColor": [1,1,0], "attenuationDistance": 4},
      "KHR_materials_dispersion": {"dispersion": 5},
      "KHR_materials_iridescence": {"iridescenceFactor": 0.8, "iridescenceIor": 6,
          "iridescenceThicknessMinimum": 7, "iridescenceThicknessMaximum": 8},
      "KHR_materials_anisotropy": {"anisotropyStrength": 0.9, "anisotropyRotation": 9}}})")
                         .load()
                         .material({0});
  EXPECT_EQ(m.baseColor, vec4(1, 0, 0, 0.5F));
  EXPECT_TRUE(m.unlit && m.doubleSided && m.alphaMode == AlphaMode::Mask);
  EXPECT_THAT(
      (std::vector{m.emissive, m.specularColor, m.sheen.color, m.transmission.attenuationColor}),
      ElementsAre(vec3(0, 8, 0), vec3(2, 1, 0), vec3(0, 0, 1), vec3(1, 1, 0)));
  EXPECT_EQ((std::vector{m.roughness, m.alphaCutoff, m.specular, m.clearcoat.factor,
                         m.clearcoat.roughness, m.sheen.roughness, m.transmission.factor,
                         m.iridescence.factor, m.anisotropy.strength}),
            (std::vector{0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F}));
  EXPECT_EQ(
      (std::vector{m.metallic, m.ior, m.transmission.thickness, m.transmission.attenuationDistance,
                   m.transmission.dispersion, m.iridescence.ior, m.iridescence.thickness.x,
                   m.iridescence.thickness.y, m.anisotropy.rotation}),
      (std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Gltf, PrefersSpecularGlossinessToItsFallback) {
  Gltf gltf;
  gltf.addTexture().set("/materials/0/extensions/KHR_materials_pbrSpecularGlossiness", R"({
      "diffuseFactor": [0,1,0,1], "specularFactor": [1,0,0], "glossinessFactor": 0.75,
      "specularGlossinessTexture": {"index": 0}})");
  const Material m = gltf.load().material({0});
  EXPECT_EQ(std::tuple(m.baseColor, m.specularColor, m.roughness, m.metallic, m.ior),
            std::tuple(vec4(0, 1, 0, 1), vec3(1, 0, 0), 0.25F, 0, 0));
  EXPECT_TRUE(!m.baseColorMap && m.specularColorMap && m.glossinessMap);
}

TEST(Gltf, VariantsUndoEachOther) {
  Gltf gltf;
  gltf.set("/materials", R"([{"name": "paint"}, {"name": "rust"}])").primitive("/material", "0");
  gltf.set("/extensions/KHR_materials_variants/variants", R"([{"name": "new"}, {"name": "old"}])");
  gltf.primitive("/extensions/KHR_materials_variants/mappings",
                 R"([{"material": 1, "variants": [1]}])");
  Scene scene = gltf.load();
  const auto shown = [&] { return scene.material(scene.mesh({0}).primitives[0].material).name; };
  EXPECT_EQ(shown(), "paint");
  applyVariant(scene, "old");
  EXPECT_EQ(shown(), "rust");
  applyVariant(scene, "new");
  EXPECT_EQ(shown(), "paint");
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { applyVariant(scene, "x"); }, {"new", "old"}));
}

TEST(Gltf, ReadsInstances) {
  Gltf gltf;
  const std::string attributes = "/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/";
  gltf.set(attributes + "TRANSLATION", gltf.floats("VEC3", {1, 0, 0, 0, 0, 5}));
  gltf.set(attributes + "ROTATION",
           gltf.accessor("VEC4", 5120, bytesOf<std::int8_t>({0, 0, 0, 127, 0, 0, 90, 90}), true));
  gltf.set(attributes + "SCALE", gltf.floats("VEC3", {1, 1, 1, 2, 1, 1}));
  const Scene scene = gltf.load();
  const std::vector<mat4>& instances = scene.node(scene.nodeAt(0)).instances;
  EXPECT_THAT(instances.at(0) * vec4(1, 0, 0, 1), isNear(vec3(2, 0, 0)));
  EXPECT_THAT(instances.at(1) * vec4(1, 0, 0, 1), isNear(vec3(0, 2, 5)));
}

TEST(Gltf, SkinsWithTwoJointSets) {
  Gltf gltf;
  gltf.set("/nodes", R"([{"mesh": 0, "skin": 0, "translation": [9,9,9]}, {},
                         {"translation": [0,0,6]}])")
      .set("/skins/0/joints", "[1, 2]");
  gltf.set(
      "/skins/0/inverseBindMatrices",
      gltf.accessor("MAT4", 5126, bytesOf<mat4>({mat4(1), mat4(Transform{{0, 0, -2}}.matrix())})));
  for (const char set : {'\0', '\1'}) {
    const float weight = set == 0 ? 0.75F : 0.25F;
    gltf.primitive(fmt::format("/attributes/JOINTS_{}", +set),
                   gltf.accessor("VEC4", 5121, std::string(12, set)));
    gltf.primitive(fmt::format("/attributes/WEIGHTS_{}", +set),
                   gltf.floats("VEC4", std::vector(12, weight / 4)));
  }
  const Scene scene = gltf.load();
  EXPECT_EQ(geometryOf(scene).influencesForEachVertex(), 8);
  EXPECT_THAT(scene.bounds().min, isNear(dvec3(0, 0, 1)));
  EXPECT_THAT(scene.bounds().max, isNear(dvec3(1, 1, 1)));
  gltf.set("/skins/0/joints", "[1]");
  EXPECT_TRUE(fails(ErrorCode::FileMalformed, [&] { gltf.load(); }, {"the mesh needs 2"}));
}

TEST(Gltf, MorphsByTheNodesWeightsOrElseTheMeshs) {
  Gltf gltf;
  gltf.primitive("/targets/0/POSITION", gltf.floats("VEC3", {0, 0, 0, 4, 0, 0, 0, 0, 0}));
  gltf.primitive("/targets/1/POSITION", gltf.floats("VEC3", {0, 0, 0, 0, 0, 0, 0, 8, 0}));
  EXPECT_EQ(gltf.load().bounds().max, dvec3(1, 1, 0));
  EXPECT_EQ(gltf.set("/meshes/0/weights", "[0.5, 0.25]").load().bounds().max, dvec3(3, 3, 0));
  EXPECT_EQ(gltf.set("/nodes/0/weights", "[1, 0]").load().bounds().max, dvec3(5, 1, 0));

  gltf.set("/animations/0/channels/0",
           R"({"sampler": 0, "target": {"node": 0, "path": "weights"}})");
  gltf.set("/animations/0/samplers/0/input", gltf.floats("SCALAR", {0, 1}));
  gltf.set("/animations/0/samplers/0/output", gltf.floats("SCALAR", {0, 0, 0, 1}));
  Scene scene = gltf.load();
  poseScene(scene, {.time = 0.5});
  EXPECT_EQ(scene.bounds().max, dvec3(1, 5, 0));
}

TEST(Gltf, AnimatesWithEachInterpolationAndKeepsTheRestOfAMatrix) {
  Gltf gltf;
  gltf.set("/nodes/0", R"({"name": "n", "matrix": [0,2,0,0, 1,0,0,0, 0,0,1,0, 7,7,7,1]})");
  gltf.set("/animations/0/channels/0",
           R"({"sampler": 0, "target": {"node": 0, "path": "translation"}})");
  gltf.set("/animations/0/samplers/0/input", gltf.floats("SCALAR", {0, 2}));
  const auto posed = [&](const std::string& interpolation, const std::vector<float>& values) {
    gltf.set("/animations/0/samplers/0/interpolation", '"' + interpolation + '"');
    Scene scene = gltf.set("/animations/0/samplers/0/output", gltf.floats("VEC3", values)).load();
    poseScene(scene, {.time = 1});
    return placed(scene, "n", {1, 0, 0});
  };
  EXPECT_THAT(posed("STEP", {2, 0, 0, 6, 0, 0}), isNear(dvec3(2, 2, 0)));
  EXPECT_THAT(posed("LINEAR", {2, 0, 0, 6, 0, 0}), isNear(dvec3(4, 2, 0)));
  EXPECT_THAT(posed("CUBICSPLINE", {0, 0, 0, 2, 0, 0, 4, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0}),
              isNear(dvec3(5, 2, 0)));
}

}  // namespace
}  // namespace weft::test
