#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>
#include <weft/scene/animation.hpp>
#include <weft/scene/bounds.hpp>
#include <weft/scene/camera.hpp>
#include <weft/scene/change_log.hpp>
#include <weft/scene/environment.hpp>
#include <weft/scene/geometry.hpp>
#include <weft/scene/light.hpp>
#include <weft/scene/material.hpp>
#include <weft/scene/transform.hpp>
#include <weft/scene/variants.hpp>

namespace weft {

struct Primitive {
  std::shared_ptr<const Geometry> geometry{};  ///< Must not change once a scene has it.
  MaterialId material{};                       ///< None gives a default Material.
};

struct Mesh {
  std::string name{};
  std::vector<Primitive> primitives{};
};

/// The nodes that a geometry's influences number. They place it in the world by themselves.
struct Skin {
  std::vector<NodeId> joints{};
  std::vector<mat4> inverseBindMatrices{};  ///< One for each joint, or none.
};

struct Node {
  std::string name{};
  NodeId parent{};
  dmat4 transform{1};  ///< To the parent's space.
  MeshId mesh{};
  /// If there are any, the mesh is drawn once for each, transformed into this node's space.
  std::vector<mat4> instances{};
  std::optional<Light> light{};
  std::optional<Lens> lens{};
  /// What the ID signal shows for this node, where 0 stands for nothing. Left at 0, it becomes the
  /// node's index + 1. The glTF loader gives the file's node index + 1.
  std::uint32_t id = 0;
  std::shared_ptr<const Skin> skin{};
  std::vector<float> morphWeights{};  ///< Those that are missing count as 0.

  [[nodiscard]] bool deforms() const { return mesh && (skin || !morphWeights.empty()); }
};

/// An unlit line between two points in world space.
struct DebugLine {
  dvec3 from{0};
  dvec3 to{0};
  vec4 color{1};       ///< Linear radiance, with straight alpha.
  float width = 1;     ///< In output pixels.
  bool onTop = false;  ///< It shows through surfaces.
};

/// An image in memory, or a texture that something else draws (see Texture::asImage()).
using ImageSource = std::variant<std::shared_ptr<const Image>, std::shared_ptr<const DeviceImage>>;

/// What there is to draw. It holds no GPU object: a renderer follows its changes and uploads what
/// differs. One thread uses it at a time.
///
/// A method that is given an ID that names nothing here, such as a removed node's, throws
/// InvalidArgument, as it does for values that are not finite. The scene is then unchanged.
/// References that it returns stay valid as more is added.
class Scene {
 public:
  Scene();
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  Environment environment;
  std::vector<AnimationClip> animations;  ///< For poseScene().
  std::vector<SceneVariant> variants;     ///< For applyVariant().
  /// By their index in the file that was loaded. One that nothing uses is empty.
  std::vector<MaterialId> fileMaterials;
  std::vector<DebugLine> debugLines;

  /// 8-bit images are read as sRGB or as linear, according to the map that uses them.
  ImageId addImage(Image image);
  ImageId addImage(ImageSource source);
  void setImage(ImageId id, Image image);
  [[nodiscard]] const ImageSource& image(ImageId id) const;

  MaterialId addMaterial(Material material);
  void setMaterial(MaterialId id, Material material);
  /// A default Material for no ID.
  [[nodiscard]] const Material& material(MaterialId id) const;

  MeshId addMesh(Mesh mesh);
  MeshId addMesh(Geometry geometry, Material material);
  void setMesh(MeshId id, Mesh mesh);
  [[nodiscard]] const Mesh& mesh(MeshId id) const;
  /// Of the vertices that each primitive draws, in the mesh's space.
  [[nodiscard]] std::span<const Bounds> primitiveBounds(MeshId id) const;

  NodeId addNode(Node node);
  /// Replaces all of it. Its children stay; a parent among its descendants is refused. A new parent
  /// counts as a teleport.
  void setNode(NodeId id, Node node);
  void setTransform(NodeId id, const dmat4& transform);
  /// Sets the transform as a jump: in the next frame, the node, its descendants and the skins that
  /// they bend have no velocity, whatever else is done to them.
  void teleport(NodeId id, const dmat4& transform);
  void setInstances(NodeId id, std::vector<mat4> instances);
  void setMorphWeights(NodeId id, std::vector<float> weights);
  /// With its descendants.
  void removeNode(NodeId id);
  [[nodiscard]] bool contains(NodeId id) const;
  [[nodiscard]] const Node& node(NodeId id) const;
  [[nodiscard]] const dmat4& worldTransform(NodeId id) const;

  /// Makes the point `offset` the origin, which moves the root nodes and the debug lines by -offset
  /// and gives them no velocity. Move each view's camera likewise. Animation clips and the
  /// environment's heights stay relative to the first origin.
  void rebase(const dvec3& offset);
  /// The sum of those offsets, and their number.
  [[nodiscard]] dvec3 origin() const;
  [[nodiscard]] std::uint32_t originEpoch() const;

  /// In order of index.
  [[nodiscard]] std::vector<NodeId> nodes() const;
  /// The first with that name, if any.
  [[nodiscard]] NodeId findNode(std::string_view name) const;
  [[nodiscard]] MaterialId findMaterial(std::string_view name) const;

  /// The nodes that have a lens, in order of index.
  [[nodiscard]] std::vector<NodeId> cameras() const;
  [[nodiscard]] Camera camera(NodeId id) const;
  [[nodiscard]] bool hasLights() const;
  /// Around all meshes, in world space. It visits every instance.
  [[nodiscard]] Bounds bounds() const;

  /// For caches. Entries are indices below `size`; a node also changes when an ancestor moves.
  struct Table {
    const ChangeLog& log;
    std::uint32_t size;
  };
  [[nodiscard]] Table imageTable() const;
  [[nodiscard]] Table materialTable() const;
  [[nodiscard]] Table meshTable() const;
  [[nodiscard]] Table nodeTable() const;
  /// The node at an index, or none where one was removed. Other IDs are `{index}`.
  [[nodiscard]] NodeId nodeAt(std::uint32_t index) const;
  struct Pose {
    const dmat4& world;
    std::uint32_t edits;  ///< Differs after any change at this index but of the world transform.
    std::uint32_t jumps;  ///< Differs after a teleport of the node or an ancestor.
  };
  /// For an index below the node table's size.
  [[nodiscard]] Pose poseAt(std::uint32_t index) const;
  /// Differs between any two scenes of a process, and moves with the contents.
  [[nodiscard]] std::uint64_t identity() const;

 private:
  friend void poseScene(Scene& scene, std::span<const ClipState> states);
  [[nodiscard]] class Hierarchy& hierarchy();

  struct Data;
  /// Made on first use, so that a scene that was moved from is an empty one.
  [[nodiscard]] Data& data() const;

  mutable std::unique_ptr<Data> data_;
};

}  // namespace weft
