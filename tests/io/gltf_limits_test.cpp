#include <draco/compression/encode.h>
#include <draco/core/varint_encoding.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <weft/io/image_file.hpp>

#include "gltf_builder.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;

/// A JSON array of `count` times `pattern`, with {0} as its index plus `first`.
std::string arrayOf(int count, std::string_view pattern, int first = 0) {
  std::string text;
  for (int index = 0; index < count; ++index) {
    text += (index == 0 ? '[' : ',') + fmt::format(fmt::runtime(pattern), first + index);
  }
  return text + ']';
}

/// The bytes that the process has touched for the first time, whether or not it still holds them.
std::uint64_t bytesTouched() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_minflt * getpagesize());
}

/// Whether it is refused as too large, before any of its gigabytes are taken.
testing::AssertionResult isRefusedEarly(Gltf& gltf, const std::string& mention) {
  const std::string path = gltf.folder.write("bomb.glb", gltf.glb());
  const std::uint64_t before = bytesTouched();
  testing::AssertionResult refused = fails(LimitExceeded, [&] { loadGltf(path); }, {mention});
  const std::uint64_t mebibytes = (bytesTouched() - before) >> 20U;
  if (!refused || mebibytes < 100) return refused;
  return testing::AssertionFailure() << "it took " << mebibytes << " MiB";
}

constexpr const char* zeroPoints = R"({"type": "VEC3", "componentType": 5126, "count": 3000000})";

TEST(GltfLimits, ManyAccessorsOverOneBuffer) {
  Gltf gltf;
  gltf.binary.resize(1200000);
  gltf.set("/buffers/0/byteLength", "1200000").set("/bufferViews/0/byteLength", "1200000");
  gltf.set(
      "/accessors",
      arrayOf(4000,
              R"({{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 99999}})"));
  gltf.set("/meshes/0/primitives", arrayOf(4000, R"({{"attributes": {{"POSITION": {0}}}}})"));
  EXPECT_TRUE(isRefusedEarly(gltf, "meshes[0].primitives["));
}

TEST(GltfLimits, OneAccessorInManyMorphTargetsOrChannels) {
  Gltf morphed;
  morphed.set("/accessors/0", zeroPoints)
      .primitive("/targets", arrayOf(200, R"({{"POSITION": 0}})"));
  EXPECT_TRUE(isRefusedEarly(morphed, "meshes[0].primitives[0]"));

  Gltf animated;
  animated.set("/accessors/1", zeroPoints)
      .set("/accessors/2", zeroPoints)
      .set("/accessors/2/type", R"("SCALAR")");
  animated.set("/animations", arrayOf(200, R"({{"samplers": [{{"input": 2, "output": 1}}],
      "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "scale"}}}}]}})"));
  EXPECT_TRUE(isRefusedEarly(animated, "so small a file"));
}

TEST(GltfLimits, ManyCompressedViewsOfOneRange) {
  Gltf gltf;
  gltf.set("/bufferViews",
           arrayOf(100, R"({{"extensions": {{"EXT_meshopt_compression": {{"buffer": 0,
      "byteLength": 36, "count": 1e7, "byteStride": 12, "mode": "ATTRIBUTES"}}}}}})"));
  gltf.set(
      "/accessors",
      arrayOf(100, R"({{"bufferView": {0}, "type": "VEC3", "componentType": 5126, "count": 3}})"));
  gltf.set("/meshes/0/primitives", arrayOf(100, R"({{"attributes": {{"POSITION": {0}}}}})"));
  EXPECT_TRUE(isRefusedEarly(gltf, "EXT_meshopt_compression"));
}

TEST(GltfLimits, NodesMultiplyWhatTheyShow) {
  Gltf draws;
  draws.set("/meshes/0/primitives", arrayOf(5000, R"({{"attributes": {{"POSITION": 0}}}})"));
  EXPECT_TRUE(isRefusedEarly(draws.set("/nodes", arrayOf(5000, R"({{"mesh": 0}})")), "nodes["));

  Gltf deformed;
  deformed.set("/accessors/0", zeroPoints).primitive("/targets", R"([{"POSITION": 0}])");
  EXPECT_TRUE(isRefusedEarly(deformed.set("/nodes", arrayOf(100, R"({{"mesh": 0}})")), "nodes["));

  const char* instanced =
      R"({{"mesh": 0, "extensions": {{"EXT_mesh_gpu_instancing": {{"attributes": {{"SCALE": 1}}}}}}}})";
  Gltf instances;
  instances.set("/accessors/1", zeroPoints).set("/nodes", arrayOf(100, instanced));
  EXPECT_TRUE(isRefusedEarly(instances, "nodes["));
  instances.set("/accessors/0", zeroPoints).set("/nodes", arrayOf(1, instanced));
  EXPECT_TRUE(isRefusedEarly(instances, "2^36 triangles"));
}

TEST(GltfLimits, ManyImagesInOneFile) {
  Gltf gltf;
  saveImage(Image({2048, 2048}, Format::RGBA8Unorm), gltf.folder.path("blank.png"));
  gltf.set("/images", arrayOf(500, R"({{"uri": "{0}/../blank.png"}})"));
  gltf.set("/textures", arrayOf(500, R"({{"source": {0}}})"));
  gltf.set("/materials", arrayOf(500, R"({{"normalTexture": {{"index": {0}}}}})"));
  gltf.set("/meshes/0/primitives",
           arrayOf(500, R"({{"attributes": {{"POSITION": 0}}, "material": {0}}})"));
  EXPECT_TRUE(isRefusedEarly(gltf, "images["));
}

TEST(GltfLimits, FilesUrisAndTransforms) {
  Gltf gltf;
  std::filesystem::resize_file(gltf.folder.write("hollow.bin", ""), std::uint64_t{9} << 30U);
  EXPECT_TRUE(isRefusedEarly(gltf.set("/buffers/0/uri", R"("hollow.bin")"), "8 GiB"));
  EXPECT_TRUE(
      isRefusedEarly(gltf.set("/buffers/0/uri", '"' + std::string(5000, 'a') + '"'), "4096 bytes"));

  Gltf vast;
  vast.set("/nodes/0/scale", "[1e30, 1, 1]")
      .set("/nodes/1", R"({"scale": [1e30, 1, 1], "children": [0]})");
  EXPECT_TRUE(fails(FileMalformed, [&] { vast.load(); }, {"nodes[0]", "32-bit"}));
}

TEST(GltfLimits, AMillionInstancesLoadUnlessTheCallerSaysOtherwise) {
  Gltf gltf;
  gltf.set("/accessors/1", zeroPoints).set("/accessors/1/count", "1e6");
  gltf.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "1");
  EXPECT_EQ(gltf.load().node({0}).instances.size(), 1000000);
  EXPECT_TRUE(fails(LimitExceeded, [&] { gltf.load({.memoryLimit = 1U << 26U}); }, {"64 MiB"}));
}

TEST(GltfLimits, TheLastOfEqualKeysWinsInObjectsOfAnySize) {
  TemporaryFolder folder;
  for (const int others : {0, 100}) {
    std::string text = R"({"asset": {"version": "2.0"}, "nodes": [{"name": "first",)";
    for (int key = 0; key < others; ++key) text += fmt::format(R"("{}": 0, "z{}": [],)", key, key);
    EXPECT_EQ(loadGltf(folder.write("a.gltf", text + R"("name": "last"}]})")).node({0}).name,
              "last");
  }
}

/// A tetrahedron with corners at the origin and one along each axis. Two extra components are
/// texture coordinates.
std::string encodedTetrahedron(draco::MeshEncoderMethod method, std::int8_t extraComponents = 0) {
  const std::array<vec3, 4> corners{vec3(0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)};
  const std::array<uvec3, 4> faces{uvec3(0, 2, 1), uvec3(0, 1, 3), uvec3(0, 3, 2), uvec3(1, 2, 3)};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(faces.size());
  const int position =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(face), &corners[faces[face].x],
                                      &corners[faces[face].y], &corners[faces[face].z]);
  }
  if (extraComponents > 0) {
    const int extra =
        builder.AddAttribute(extraComponents == 2 ? draco::GeometryAttribute::TEX_COORD
                                                  : draco::GeometryAttribute::GENERIC,
                             extraComponents, draco::DT_UINT8);
    const std::array<std::uint8_t, 127> values{1, 7, 3, 9, 2};
    for (std::uint32_t face = 0; face < faces.size(); ++face) {
      builder.SetAttributeValuesForFace(extra, draco::FaceIndex(face), &values.at(faces[face].x),
                                        &values.at(faces[face].y), &values.at(faces[face].z));
    }
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  if (extraComponents == 2) {
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 8);
    std::ignore = encoder.SetAttributePredictionScheme(draco::GeometryAttribute::TEX_COORD,
                                                       draco::MESH_PREDICTION_TEX_COORDS_PORTABLE);
  }
  draco::EncoderBuffer stream;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &stream).ok());
  return {stream.data(), stream.size()};
}

void compressWith(Gltf& gltf, const std::string& stream) {
  gltf.primitive(
      "/extensions/KHR_draco_mesh_compression",
      fmt::format(R"({{"bufferView": {}, "attributes": {{"POSITION": 0}}}})", gltf.view(stream)));
}

TEST(GltfLimits, DracoCountsAreCheckedBeforeTheLibraryAllocates) {
  // Where the count of triangles follows the header.
  for (const auto& [method, offset] : {std::pair(draco::MESH_SEQUENTIAL_ENCODING, 11),
                                       std::pair(draco::MESH_EDGEBREAKER_ENCODING, 13)}) {
    std::string stream = encodedTetrahedron(method);
    Gltf gltf;
    compressWith(gltf, stream);
    const Scene scene = gltf.load();
    EXPECT_EQ(geometryOf(scene).indices.size(), 12);
    EXPECT_EQ(scene.bounds().max, dvec3(1));

    ASSERT_EQ(stream[offset], 4);
    draco::EncoderBuffer billion;
    draco::EncodeVarint(1000000000U, &billion);
    compressWith(gltf, stream.replace(offset, 1, billion.data(), billion.size()));
    EXPECT_TRUE(isRefusedEarly(gltf, "KHR_draco_mesh_compression"));

    // The library also decodes attributes that the glTF does not name.
    compressWith(gltf, encodedTetrahedron(method));
    gltf.load({.memoryLimit = 2000});
    compressWith(gltf, encodedTetrahedron(method, 100));
    EXPECT_TRUE(fails(LimitExceeded, [&] { gltf.load({.memoryLimit = 2000}); }, {"KHR_draco"}));
  }
}

TEST(GltfLimits, NoWordOfADracoStreamCanAskForMuchMemory) {
  const std::string stream = encodedTetrahedron(draco::MESH_EDGEBREAKER_ENCODING, 2);
  Gltf gltf;
  compressWith(gltf, stream);
  EXPECT_EQ(geometryOf(gltf.load()).indices.size(), 12);
  const std::string whole = gltf.binary;
  std::vector<std::string> causes;
  for (std::size_t at = whole.size() - stream.size(); at + 4 <= whole.size(); ++at) {
    gltf.binary = std::string(whole).replace(at, 4, "\xFF\xFF\xFF\x7F");
    const std::uint64_t before = bytesTouched();
    try {
      gltf.load();
    } catch (const Error& error) {
      EXPECT_THAT(error.code(), testing::AnyOf(FileMalformed, LimitExceeded));
      causes.push_back(error.cause());
    }
    EXPECT_LT(bytesTouched() - before, 100U << 20U) << at;
  }
  EXPECT_THAT(causes, testing::Contains(testing::EndsWith("a count is out of range")));
}

}  // namespace
}  // namespace weft::test
