#include <array>
#include <atomic>
#include <deque>
#include <utility>
#include <weft/scene/scene.hpp>

#include "checks.hpp"
#include "hierarchy.hpp"
#include "placements.hpp"
#include "validation.hpp"

namespace weft {
namespace {

/// Entries that are never removed and never move.
template <class Key, class Value>
class Registry {
 public:
  explicit Registry(std::string_view keyName) : keyName_(keyName) {}

  Key add(Value value) {
    const Key id{table().size};
    values_.push_back(std::move(value));
    log_.record(id.index, values_.size());
    return id;
  }

  void set(Key id, Value value) {
    values_[indexOf(id)] = std::move(value);
    log_.record(id.index, values_.size());
  }

  [[nodiscard]] const Value& at(Key id) const { return values_[indexOf(id)]; }
  [[nodiscard]] Scene::Table table() const {
    return {log_, static_cast<std::uint32_t>(values_.size())};
  }

 private:
  [[nodiscard]] std::uint32_t indexOf(Key id) const {
    require(id.index < values_.size() && id.generation == 0, keyName_, {},
            "use one that this scene returned");
    return id.index;
  }

  std::string_view keyName_;
  std::deque<Value> values_;
  ChangeLog log_;
};

struct BoundedMesh {
  Mesh mesh;
  std::vector<Bounds> primitiveBounds;
};

std::uint64_t nextIdentity() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint32_t indexIn(const Scene& scene, NodeId id) {
  require(scene.contains(id), "node ID", {},
          "use one that this scene returned, of a node that has not been removed");
  return id.index;
}

}  // namespace

dmat4 Transform::matrix() const {
  const auto [w, x, y, z] = std::array{rotation.w, rotation.x, rotation.y, rotation.z};
  // This factor stands in for making the quaternion a unit one.
  const double squared = w * w + x * x + y * y + z * z;
  const double two = squared == 0 ? 0 : 2 / squared;
  return {dvec4(scale.x *
                    dvec3(1 - two * (y * y + z * z), two * (x * y + w * z), two * (x * z - w * y)),
                0),
          dvec4(scale.y *
                    dvec3(two * (x * y - w * z), 1 - two * (x * x + z * z), two * (y * z + w * x)),
                0),
          dvec4(scale.z *
                    dvec3(two * (x * z + w * y), two * (y * z - w * x), 1 - two * (x * x + y * y)),
                0),
          dvec4(translation, 1)};
}

struct Scene::Data {
  std::uint64_t identity = nextIdentity();
  Registry<ImageId, ImageSource> images{"image ID"};
  Registry<MaterialId, Material> materials{"material ID"};
  Registry<MeshId, BoundedMesh> meshes{"mesh ID"};
  GeometryChecker geometries;
  Hierarchy nodes;
  dvec3 origin{0};
  std::uint32_t originEpoch = 0;
};

Scene::Scene() = default;
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene::Data& Scene::data() const {
  if (!data_) [[unlikely]]
    data_ = std::make_unique<Data>();
  return *data_;
}

Hierarchy& Scene::hierarchy() {
  return data().nodes;
}

ImageId Scene::addImage(Image image) {
  return addImage(std::make_shared<const Image>(std::move(image)));
}

ImageId Scene::addImage(ImageSource source) {
  validate(source);
  return data().images.add(std::move(source));
}

void Scene::setImage(ImageId id, Image image) {
  ImageSource source = std::make_shared<const Image>(std::move(image));
  validate(source);
  data().images.set(id, std::move(source));
}

const ImageSource& Scene::image(ImageId id) const {
  return data().images.at(id);
}

MaterialId Scene::addMaterial(Material material) {
  validate(material, *this);
  return data().materials.add(std::move(material));
}

void Scene::setMaterial(MaterialId id, Material material) {
  validate(material, *this);
  data().materials.set(id, std::move(material));
}

const Material& Scene::material(MaterialId id) const {
  static const Material defaultMaterial;
  return id ? data().materials.at(id) : defaultMaterial;
}

MeshId Scene::addMesh(Mesh mesh) {
  std::vector<Bounds> bounds = data().geometries.check(mesh, *this);
  return data().meshes.add({std::move(mesh), std::move(bounds)});
}

MeshId Scene::addMesh(Geometry geometry, Material material) {
  Mesh mesh{.primitives = {{.geometry = std::make_shared<const Geometry>(std::move(geometry))}}};
  // Bad geometry must not leave its material behind.
  data().geometries.check(mesh, *this);
  mesh.primitives[0].material = addMaterial(std::move(material));
  return addMesh(std::move(mesh));
}

void Scene::setMesh(MeshId id, Mesh mesh) {
  std::vector<Bounds> bounds = data().geometries.check(mesh, *this);
  data().meshes.set(id, {std::move(mesh), std::move(bounds)});
}

const Mesh& Scene::mesh(MeshId id) const {
  return data().meshes.at(id).mesh;
}

std::span<const Bounds> Scene::primitiveBounds(MeshId id) const {
  return data().meshes.at(id).primitiveBounds;
}

NodeId Scene::addNode(Node node) {
  validate(node, *this);
  return data().nodes.add(std::move(node));
}

void Scene::setNode(NodeId id, Node node) {
  const bool keepsParent = node.parent == this->node(id).parent;
  validate(node, *this);
  require(keepsParent || !data().nodes.isWithin(node.parent.index, id.index), "node", node.name,
          "its parent must not be itself or one of its descendants");
  data().nodes.replace(id.index, std::move(node));
}

void Scene::setTransform(NodeId id, const dmat4& transform) {
  const Node& own = node(id);
  if (!allFinite(transform)) validateTransform(transform, own.name);
  data().nodes.setTransform(id.index, transform);
}

void Scene::teleport(NodeId id, const dmat4& transform) {
  setTransform(id, transform);
  data().nodes.markJump(id.index);
}

void Scene::setInstances(NodeId id, std::vector<mat4> instances) {
  validateInstances(instances, node(id).name);
  data().nodes.setInstances(id.index, std::move(instances));
}

void Scene::setMorphWeights(NodeId id, std::vector<float> weights) {
  validateMorphWeights(weights, node(id).name);
  data().nodes.setMorphWeights(id.index, std::move(weights));
}

void Scene::removeNode(NodeId id) {
  data().nodes.remove(indexIn(*this, id));
}

bool Scene::contains(NodeId id) const {
  return id && nodeAt(id.index) == id;
}

const Node& Scene::node(NodeId id) const {
  return data().nodes.node(indexIn(*this, id));
}

const dmat4& Scene::worldTransform(NodeId id) const {
  return data().nodes.world(indexIn(*this, id));
}

void Scene::rebase(const dvec3& offset) {
  require(allFinite(origin() + offset), "origin", {}, "its offset must be finite");
  std::vector<std::pair<NodeId, dmat4>> roots;
  for (const NodeId id : nodes()) {
    if (node(id).parent) continue;
    dmat4& shifted = roots.emplace_back(id, node(id).transform).second;
    shifted[3] -= dvec4(offset, 0);
    validateTransform(shifted, node(id).name);
  }
  for (const auto& [id, shifted] : roots) setTransform(id, shifted);
  for (DebugLine& line : debugLines) {
    line.from -= offset;
    line.to -= offset;
  }
  data().origin += offset;
  ++data().originEpoch;
}

dvec3 Scene::origin() const {
  return data().origin;
}

std::uint32_t Scene::originEpoch() const {
  return data().originEpoch;
}

std::vector<NodeId> Scene::nodes() const {
  std::vector<NodeId> ids;
  for (std::uint32_t index = 0; index < data().nodes.size(); ++index) {
    if (const NodeId id = nodeAt(index)) ids.push_back(id);
  }
  return ids;
}

NodeId Scene::findNode(std::string_view name) const {
  for (std::uint32_t index = 0; index < data().nodes.size(); ++index) {
    if (const NodeId id = nodeAt(index); id && node(id).name == name) return id;
  }
  return {};
}

MaterialId Scene::findMaterial(std::string_view name) const {
  for (std::uint32_t index = 0; index < materialTable().size; ++index) {
    if (material({index}).name == name) return {index};
  }
  return {};
}

std::vector<NodeId> Scene::cameras() const {
  std::vector<NodeId> ids = nodes();
  std::erase_if(ids, [&](NodeId id) { return !node(id).lens; });
  return ids;
}

Camera Scene::camera(NodeId id) const {
  const Node& holder = node(id);
  require(holder.lens.has_value(), "camera", holder.name, "its node needs a lens");
  return {.lens = holder.lens.value_or(Lens{}), .transform = worldTransform(id)};
}

bool Scene::hasLights() const {
  return data().nodes.hasLights();
}

Bounds Scene::bounds() const {
  Bounds all;
  forEachPlacement(*this, [&](MeshId mesh, const dmat4& toWorld) {
    for (const Bounds& part : primitiveBounds(mesh)) all.add(part.transformed(toWorld));
  });
  for (const dvec3& point : deformedPoints(*this)) all.add(point);
  return all;
}

Scene::Table Scene::imageTable() const {
  return data().images.table();
}

Scene::Table Scene::materialTable() const {
  return data().materials.table();
}

Scene::Table Scene::meshTable() const {
  return data().meshes.table();
}

Scene::Table Scene::nodeTable() const {
  return {data().nodes.flush(), data().nodes.size()};
}

NodeId Scene::nodeAt(std::uint32_t index) const {
  return data().nodes.idAt(index);
}

Scene::Pose Scene::poseAt(std::uint32_t index) const {
  Hierarchy& nodes = data().nodes;
  require(index < nodes.size(), "node index", {}, "use one below the node table's size");
  return nodes.poseAt(index);
}

std::uint64_t Scene::identity() const {
  return data().identity;
}

}  // namespace weft
