#include <algorithm>
#include <cmath>
#include <weft/pipeline/sampling.hpp>
#include <weft/renderer/forward_plus.hpp>

#include "configuration.hpp"
#include "view_state.hpp"

namespace weft::renderer {
namespace {

/// Lets go of all that a frame held, however it ends.
class FrameGuard {
 public:
  explicit FrameGuard(ViewState& state) : state_(state) {}
  FrameGuard(const FrameGuard&) = delete;
  FrameGuard& operator=(const FrameGuard&) = delete;
  ~FrameGuard() {
    state_.blackboard.clear();
    state_.graph.reset({1, 1});
    state_.assembler.finish();
  }

 private:
  ViewState& state_;
};

Texture targetOf(const View& view, const ViewState& state, const Device& device) {
  if (view.target || view.size.empty()) return view.target;
  const bool fits =
      state.ownTarget && state.ownTarget.shape() == TextureShape{view.size, view.format};
  return fits ? state.ownTarget : Texture::renderTarget(device, view.size, view.format);
}

/// Whether the lens has changed by more than a zoom does from one frame to the next.
bool jumps(const Lens& before, const Lens& now) {
  const double zoom = now.matrix(1)[1].y / before.matrix(1)[1].y;
  return before.projection != now.projection || std::max(zoom, 1 / zoom) > 1.25;
}

/// Jittered samples filter textures as they add up, so each can take a sharper mip.
float gradientScale(const DrawContext& draw, const FrameTime& time, bool jittered) {
  if (time.offline) return std::max(1 / std::sqrt(static_cast<float>(time.sampleCount)), 0.25F);
  return jittered ? 0.5F * draw.uniforms.size.y / static_cast<float>(draw.outputSize.height) : 1;
}

void setUniforms(DrawContext& draw, const FrameTime& time, const ViewState::Previous& previous,
                 std::optional<vec2> jitter) {
  ViewUniforms& uniforms = draw.uniforms;
  const dvec3 origin = draw.camera.position();
  uniforms.setCamera(draw.camera, origin, draw.renderSize, jitter.value_or(vec2(0)));
  uniforms.previousClipFromWorld = clipFromWorld(previous.camera, previous.size.aspect(), origin);
  uniforms.gradientScale = gradientScale(draw, time, jitter.has_value());
  uniforms.time = static_cast<float>(time.time);
  uniforms.deltaTime = static_cast<float>(time.deltaTime);
  uniforms.frame = time.index;
  uniforms.triangleBits = draw.gpuScene.triangleBits();
}

/// Makes the last `presentedColor` the graph's sink, with a copy if it is not the backbuffer.
void addSink(ModuleContext& context, std::optional<TextureHandle> presented) {
  static const Shader copy = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var picture: texture_2d<f32>;
    var<uniform> scale: vec2f;
    fn shadePixel(pixel: vec2u) -> vec4f {
      return textureLoad(picture, vec2u((vec2f(pixel) + 0.5) * scale), 0);
    })",
                                              "present");
  if (!presented) {
    throw Error(ErrorCode::MissingWriter, "no enabled module publishes 'presentedColor'",
                {.resource = "presentedColor",
                 .remedy = "keep CompositeTail, or replace it with a module that does"});
  }
  Graph& graph = context.graph;
  if (&graph.resource(*presented) != &graph.resource(context.backbuffer)) {
    graph.addPass("Present", [&](PassBuilder& pass) {
      const Size from = graph.sizeOf(*presented);
      const Size to = context.draw.outputSize;
      pass.sample("picture", *presented);
      pass.setUniform("scale", vec2(from.width, from.height) / vec2(to.width, to.height));
      context.present(pass, copy);
    });
  }
  // Until the last sample, the graph culls whatever serves only the picture.
  if (context.frame.isLastSample()) graph.markOutput(context.backbuffer);
}

DrawContext drawContextOf(const Shared& shared, const Scene& scene,
                          const ViewState::Previous& current, const ViewState::Previous& previous,
                          Size renderSize) {
  return {.device = shared.device,
          .scene = scene,
          .gpuScene = shared.scene,
          .camera = resampled(current.camera, current.size, renderSize),
          .previousCamera = resampled(previous.camera, current.size, renderSize),
          .renderSize = renderSize,
          .outputSize = current.size,
          .uniforms = {.preExposure = shared.preExposure}};
}

/// Checks the frame's graph, records it and submits it.
void submit(Shared& shared, const View& view, ViewState& state, const RenderPipeline& pipeline,
            const ModuleContext& context) {
  const auto check = [&](const GraphReport& report, bool isNew) {
    if (isNew) checkStructure(context, pipeline, state.assembler.statuses(), report);
    checkBudget(context, report);
  };
  Encoder encoder(shared.device);
  encoder.setUniform("view", context.draw.uniforms);
  shared.scene.bind(encoder, view.camera);
  state.executor.run(state.graph, encoder,
                     {.timing = std::max(view.timing, state.adaptive.timing()),
                      .compile = {.aliasing = view.settings.get(aliasingSetting)},
                      .check = std::cref(check)});

  // A caller that never waits would otherwise queue work, and its memory, without end.
  shared.device.waitFor(shared.inFlight.front());
  std::ranges::rotate(shared.inFlight, shared.inFlight.begin() + 1);
  shared.inFlight.back() = shared.device.lastSubmission();
}

void commit(Shared& shared, ViewState& state, const ModuleContext& context) {
  ++state.nextIndex;
  state.adaptive.noteRun(context.frame.offline);
  state.renderSize = context.draw.renderSize;
  state.outputShape = context.finalTarget.shape();
  state.history.commit();
  state.history.releaseUnused();
  shared.history.commit();
  state.sharedBytes = shared.history.bytes();
}

}  // namespace

bool drawView(Shared& shared, const Scene& scene, View& view, ViewState& state, FrameTime time) {
  const Texture target = targetOf(view, state, shared.device);
  if (!target) return false;
  if (state.previous && (state.previous->scene != scene.identity() ||
                         jumps(state.previous->camera.lens, view.camera.lens))) {
    state.reset();
  }
  const Size size = target.size();
  const ViewState::Previous current{view.camera, size, time.time, scene.identity(),
                                    shared.scene.instant()};
  const ViewState::Previous previous = state.previous.value_or(current);
  time.deltaTime = time.time - previous.time;
  time.index += state.nextIndex;
  time.afterReset = !state.previous;

  const double scale = time.offline
                           ? view.settings.get(resolutionScaleSetting)
                           : state.adaptive.choose(view.settings, shared.device, state.executor);
  DrawContext draw = drawContextOf(shared, scene, current, previous, size.scaled(scale, scale));
  setUniforms(draw, time, previous, std::nullopt);
  state.queue.cull(shared.scene, draw.camera, draw.renderSize.aspect());

  const FrameGuard guard(state);
  state.graph.reset(draw.renderSize);
  state.history.begin(state.graph);
  shared.history.begin(state.graph);
  ModuleContext context{
      .graph = state.graph,
      .blackboard = state.blackboard,
      .draw = draw,
      .renderQueue = state.queue,
      .settings = view.settings,
      .frame = time,
      .history = state.history,
      .shared = shared.history,
      .finalTarget = target,
      .backbuffer = state.graph.importTexture("backbuffer", target).mip(0).layer(0),
      .assembly = state.assembler.assembly()};
  std::vector<Pick>& picks = ViewState::picksOf(view);
  if (!picks.empty()) state.blackboard.set(FrameResources::picks, picks);
  const RenderPipeline& pipeline = view.pipeline ? *view.pipeline : *defaultForwardPlusPipeline();
  setUniforms(draw, time, previous, state.assembler.prepare(pipeline, context));
  addSink(context, state.assembler.setup(context));
  submit(shared, view, state, pipeline, context);

  state.previous = current;
  state.ownTarget = view.target ? Texture() : target;
  picks.clear();
  commit(shared, state, context);
  return true;
}

}  // namespace weft::renderer
