#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <weft/modules/depth_prepass.hpp>
#include <weft/pipeline/sampling.hpp>
#include <weft/renderer/forward_plus.hpp>

#include "configuration.hpp"
#include "view_store.hpp"

namespace weft::renderer {
namespace {

/// Lets go of all that a frame held, however it ends.
class FrameGuard {
 public:
  explicit FrameGuard(ViewStore& store) : store_(store) {}
  FrameGuard(const FrameGuard&) = delete;
  FrameGuard& operator=(const FrameGuard&) = delete;
  ~FrameGuard() {
    store_.blackboard.clear();
    store_.graph.reset({1, 1});
    store_.assembler.finish();
  }

 private:
  ViewStore& store_;
};

/// Of the view's picture. Throws InvalidArgument for a viewport that is not within a target.
Size sizeOf(const View& view) {
  if (!view.viewport) return view.target ? view.target.size() : view.size;
  const Rect& part = *view.viewport;
  const Size whole = view.target ? view.target.size() : Size();
  if (!view.target || std::uint64_t{part.x} + part.width > whole.width ||
      std::uint64_t{part.y} + part.height > whole.height) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("the viewport of {}x{} at ({}, {}) is not within a target of {}x{}",
                            part.width, part.height, part.x, part.y, whole.width, whole.height),
                {.resource = "viewport", .remedy = "set View::target, and stay inside it"});
  }
  return {part.width, part.height};
}

const RenderPipeline& pipelineOf(const View& view) {
  return view.pipeline ? *view.pipeline : *defaultForwardPlusPipeline();
}

/// Jittered samples filter textures as they add up, so each can take a sharper mip.
float gradientScale(const DrawContext& draw, const FrameTime& time, bool jittered) {
  if (time.offline) return std::max(1 / std::sqrt(static_cast<float>(time.sampleCount)), 0.25F);
  return jittered ? 0.5F * draw.uniforms.size.y / static_cast<float>(draw.outputSize.height) : 1;
}

void setUniforms(DrawContext& draw, const FrameTime& time, const ViewState& previous,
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

/// Modules draw a whole picture of their own, which this puts in its place.
void addViewportCopy(ModuleContext& context, const Texture& target, Rect viewport) {
  static const Shader copy = Shader::fromText(R"(
    #include "weft/fullscreen.wgsl"
    var picture: texture_2d<f32>;
    var<uniform> corner: vec2u;
    @fragment fn copy(input: FullscreenVertex) -> @location(0) vec4f {
      return textureLoad(picture, vec2u(input.position.xy) - corner, 0);
    })",
                                              "viewport");
  Graph& graph = context.graph;
  graph.addPass("Viewport", [&](PassBuilder& pass) {
    pass.sample("picture", graph.importTexture("backbuffer", context.finalTarget));
    pass.setUniform("corner", uvec2(viewport.x, viewport.y));
    graph.markOutput(pass.attach(graph.importTexture("target", target).mip(0).layer(0)));
    pass.setExecute([viewport](PassContext& gpu) {
      gpu.setProgram(copy);
      gpu.setScissor(viewport);
      gpu.draw(3);
    });
  });
}

DrawContext drawContextOf(const Device& device, const FrozenFrame& frame, const SealedView& sealed,
                          double scale) {
  const Size size = sealed.current.size;
  const Size renderSize = size.scaled(scale, scale);
  return {.device = device,
          .scene = frame.state.scene,
          .gpuScene = frame.gpuScene,
          .camera = resampled(sealed.current.camera, size, renderSize),
          .previousCamera = resampled(sealed.previous.camera, size, renderSize),
          .renderSize = renderSize,
          .outputSize = size,
          .preExposureRatio = frame.preExposure / sealed.previous.preExposure,
          .uniforms = {.preExposure = frame.preExposure}};
}

/// Has the view's modules declare the frame.
void assemble(View& view, ViewStore& store, const SealedView& sealed, DrawContext& draw,
              ModuleContext& context) {
  const std::vector<Pick>& picks = ViewStore::picksOf(view);
  if (!picks.empty()) store.blackboard.set(FrameResources::picks, picks);
  if (!sealed.resets.regions.empty())
    store.blackboard.set(FrameResources::rejectedRegions, sealed.resets.regions);
  setUniforms(draw, context.frame, sealed.previous,
              store.assembler.prepare(pipelineOf(view), context));
  addSink(context, store.assembler.setup(context));
  if (view.viewport && context.frame.isLastSample())
    addViewportCopy(context, view.target, *view.viewport);
}

/// Checks the frame's graph, records it and submits it.
void submit(Shared& shared, const View& view, ViewStore& store, const ModuleContext& context) {
  const auto check = [&](const GraphReport& report, bool isNew) {
    if (isNew) checkStructure(context, pipelineOf(view), store.assembler.statuses(), report);
    checkBudget(context, report);
  };
  Encoder encoder(shared.device);
  encoder.setUniform("view", context.draw.uniforms);
  {
    const Device::CacheScope cache(shared.device);
    shared.scene->bind(encoder, view.camera);
  }
  store.executor.run(store.graph, encoder,
                     {.timing = std::max(view.timing, store.adaptive.timing()),
                      .compile = {.aliasing = view.settings.get(aliasingSetting)},
                      .check = std::cref(check)});
}

/// Moves both histories on, even if an action of one throws.
void commitHistories(Shared& shared, ViewStore& store) {
  std::exception_ptr failure;
  for (History* history : {&store.history, &shared.history}) {
    try {
      history->commit();
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  store.history.releaseUnused();
  store.sharedBytes = shared.history.bytes();
  if (failure) std::rethrow_exception(failure);
}

template <class T>
void dropFirst(std::vector<T>& list, std::size_t count) {
  list.erase(list.begin(),
             list.begin() + static_cast<std::ptrdiff_t>(std::min(count, list.size())));
}

FrameTime timeOf(FrameTime time, const FrameState& state, const SealedView& sealed,
                 const ViewStore& store) {
  time.time = state.time;
  time.afterReset = sealed.followsCut;
  if (sealed.followsCut) return time;
  time.deltaTime = state.deltaTime.value_or(state.time - sealed.previous.time);
  time.index += store.nextIndex;
  return time;
}

/// Moves the view on to a frame that has been submitted.
void advance(ViewStore& store, const SealedView& sealed, const ModuleContext& context) {
  store.previous = sealed.current;
  store.lease = Lease(context.draw.device);
  store.nextIndex = sealed.followsCut ? 1 : store.nextIndex + 1;
  store.renderSize = context.draw.renderSize;
  store.outputShape = context.finalTarget.shape();
  store.adaptive.noteRun(context.frame.offline);
  // What a module asked for while this frame was built waits for the next.
  dropFirst(store.requested.resets, sealed.requestedResets);
  dropFirst(store.requested.regions, sealed.requestedRegions);
}

}  // namespace

void drawView(Shared& shared, const FrozenFrame& frame, View& view, const FrameTime& sampling,
              FrameResult::ViewResult& result) {
  const Size size = sizeOf(view);
  if (size.empty()) return;
  const Device& device = shared.device;
  ViewStore& store = ViewStore::of(view, shared);
  const SealedView sealed =
      seal(frame, ViewState::of(frame, view.camera, size, device), store.previous, store.requested);
  std::shared_ptr<const Texture> own;
  if (!view.target || view.viewport)
    own = store.outputs.choose(device, size, view.target ? view.target.format() : view.format);
  const Texture target = own ? *own : view.target;

  const FrameTime time = timeOf(sampling, frame.state, sealed, store);
  const double scale = time.offline ? view.settings.get(resolutionScaleSetting)
                                    : store.adaptive.choose(view.settings, device, store.executor);
  DrawContext draw = drawContextOf(device, frame, sealed, scale);
  setUniforms(draw, time, sealed.previous, std::nullopt);
  if (!time.offline) draw.detailTolerance = view.settings.get(detailErrorSetting) / size.height;
  store.queue.cull(frame.gpuScene, draw.camera, draw.renderSize.aspect(), {}, draw.detailTolerance);

  const FrameGuard guard(store);
  store.graph.reset(draw.renderSize);
  store.history.begin(store.graph, sealed.resets.resets);
  shared.history.begin(store.graph);
  ModuleContext context{
      .graph = store.graph,
      .blackboard = store.blackboard,
      .draw = draw,
      .renderQueue = store.queue,
      .settings = view.settings,
      .frame = time,
      .history = store.history,
      .shared = shared.history,
      .finalTarget = target,
      .backbuffer = store.graph.importTexture("backbuffer", target).mip(0).layer(0),
      .assembly = store.assembler.assembly()};
  assemble(view, store, sealed, draw, context);
  submit(shared, view, store, context);

  advance(store, sealed, context);
  result = {.submitted = true, .resets = store.history.resetsDone(), .lease = store.lease};
  store.outputs.commit(std::move(own));
  ViewStore::picksOf(view).clear();
  commitHistories(shared, store);
}

}  // namespace weft::renderer
