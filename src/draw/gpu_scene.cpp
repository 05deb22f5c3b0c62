#include <bit>
#include <set>
#include <utility>
#include <weft/draw/gpu_scene.hpp>

#include "changes.hpp"
#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft {

using draw::SceneTables;

namespace {

std::vector<std::uint32_t> takeChanges(const Scene::Table& table,
                                       std::optional<std::uint64_t>& revision) {
  return draw::takeChanges(table.log, table.size, revision);
}

void makeDetailLevels(SceneTables& tables) {
  // A smaller scene has little to gain, and so its frames never depend on a thread's progress.
  constexpr std::uint64_t fewestTriangles = 65536;
  const bool waits = std::exchange(tables.awaitsDetailLevels, false);
  if (tables.wantsDetailLevels && tables.drawables.indexCount() >= 3 * fewestTriangles)
    tables.drawables.makeDetailLevels(waits);
}

/// Rebuilds the nodes that show a replaced mesh, or a material that must be batched anew.
void rebuildUsers(const Scene& scene, std::set<std::uint32_t> meshes,
                  const std::set<std::uint32_t>& materials, SceneTables& tables) {
  for (std::uint32_t mesh = 0; !materials.empty() && mesh < scene.meshTable().size; ++mesh) {
    for (const Primitive& primitive : scene.mesh({mesh}).primitives) {
      if (materials.contains(primitive.material.index)) meshes.insert(mesh);
    }
  }
  if (meshes.empty()) return;
  for (const NodeId node : scene.nodes()) {
    if (meshes.contains(scene.node(node).mesh.index))
      tables.drawables.updateNode(scene, node.index, true);
  }
}

}  // namespace

GpuScene::GpuScene(const Device& device) : tables_(std::make_unique<SceneTables>(device)) {
  publishShaders(shaders::draw);
}

GpuScene::~GpuScene() = default;

void GpuScene::update(const Scene& scene, bool advance, double time) {
  const bool isNew = tables_->identity != scene.identity();
  if (isNew) {
    const std::uint64_t instant = tables_->instant;
    tables_ = std::make_unique<SceneTables>(Device(tables_->device));
    // An instant is skipped, so that nothing takes the new scene for a step on from the old.
    tables_->instant = tables_->casterRevision = instant + 1;
  }
  SceneTables& tables = *tables_;
  const auto images = takeChanges(scene.imageTable(), tables.revisions[0]);
  const auto materials = takeChanges(scene.materialTable(), tables.revisions[1]);
  const auto meshes = takeChanges(scene.meshTable(), tables.revisions[2]);
  const auto nodes = takeChanges(scene.nodeTable(), tables.revisions[3]);
  const bool timePassed = std::exchange(tables.time, time) != time;
  const bool redisplace = (timePassed || !materials.empty()) && tables.drawables.displaces();
  const bool remask = timePassed && tables.materials.masksByCode();
  const bool changed =
      images.size() + materials.size() + meshes.size() + nodes.size() > 0 || redisplace;
  if (!isNew && !changed && !remask && !advance) return;

  // If anything below throws, the next update starts from nothing.
  tables.identity = 0;
  ++tables.instant;
  tables.drawables.beginInstant(scene.origin());
  const std::set<std::uint32_t> rebatched = tables.materials.update(scene, images, materials);
  const auto added = std::ranges::lower_bound(meshes, tables.meshCount);
  tables.meshCount = scene.meshTable().size;
  rebuildUsers(scene, {meshes.begin(), added}, rebatched, tables);
  for (const std::uint32_t node : tables.drawables.moveNodes(scene, nodes)) {
    tables.drawables.updateNode(scene, node, false);
    tables.lights.updateNode(scene, node);
  }
  if (changed) tables.drawables.updateDeformed(scene, redisplace);
  if ((tables.materials.takeMaskChange() || remask) && !bounds().empty())
    tables.drawables.noteChange(bounds());
  if (!changedBounds().empty()) tables.casterRevision = tables.instant;
  makeDetailLevels(tables);
  tables.materials.flush();
  tables.drawables.flush(time);
  tables.lights.arrange();
  tables.identity = scene.identity();
}

std::uint64_t GpuScene::instant() const {
  return tables_->instant;
}

bool GpuScene::hasMotion() const {
  return tables_->drawables.hasMotion();
}

bool GpuScene::hasDeformedMotion() const {
  return tables_->drawables.hasDeformedMotion();
}

std::span<const MotionBreak> GpuScene::motionBreaks() const {
  return tables_->drawables.motionBreaks();
}

std::span<const Bounds> GpuScene::changedBounds() const {
  return tables_->drawables.boxes().changes();
}

std::uint64_t GpuScene::casterRevision() const {
  return tables_->casterRevision;
}

void GpuScene::bind(Commands& commands, const Camera& camera) {
  commands.bind("materials", tables_->materials.buffer());
  tables_->drawables.bind(commands);
  tables_->lights.bind(commands, camera);
}

std::span<const PlacedLight> GpuScene::lights() const {
  return tables_->lights.lights();
}

std::uint32_t GpuScene::directionalLightCount() const {
  return tables_->lights.directionalCount();
}

const Bounds& GpuScene::lightBounds() const {
  return tables_->lights.bounds();
}

const Bounds& GpuScene::bounds() const {
  return tables_->drawables.boxes().bounds();
}

const Bounds& GpuScene::boundsWithoutFloor() const {
  return tables_->drawables.boxes().extent().others;
}

std::optional<GpuScene::Floor> GpuScene::floor() const {
  const draw::Extent& extent = tables_->drawables.boxes().extent();
  if (extent.floor.empty()) return std::nullopt;
  return Floor{extent.floorRecord, extent.floor};
}

float GpuScene::peakRadiance() const {
  // Room for a highlight, or for a surface near a lamp.
  constexpr float gain = 16;
  return std::max(tables_->materials.peakEmission(), gain * tables_->lights.peakIntensity());
}

bool GpuScene::hasSubsurface() const {
  return tables_->materials.anyScatters();
}

std::span<const Texture> GpuScene::liveTextures() const {
  return tables_->materials.liveTextures();
}

std::uint32_t GpuScene::triangleBits() const {
  return tables_->drawables.geometry().triangleBits();
}

Format GpuScene::visibilityFormat() const {
  const auto recordBits = static_cast<std::uint32_t>(std::bit_width(drawableCount()));
  return recordBits + triangleBits() <= 32 ? Format::R32Uint : Format::RG32Uint;
}

std::uint32_t GpuScene::drawableCount() const {
  return static_cast<std::uint32_t>(tables_->drawables.boxes().all().size());
}

std::shared_ptr<const std::vector<Drawable>> GpuScene::drawables() const {
  return tables_->drawables.snapshot();
}

const Drawable& GpuScene::drawable(std::uint32_t record) const {
  return tables_->drawables.drawable(record);
}

}  // namespace weft
