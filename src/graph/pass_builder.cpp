#include <fmt/core.h>

#include <algorithm>
#include <weft/graph/graph.hpp>

namespace weft {

using namespace declared;

namespace {

bool isDepth(const Resource& resource) {
  return infoOf(resource.shape.format).kind == TexelKind::Depth;
}

}  // namespace

/// One access, as the verbs describe it.
struct PassBuilder::Use {
  Handle handle{};
  Kind kind = Kind::Buffer;
  Usage usage = Usage::None;
  Subresources range{};
  Name binding{};
  bool writes = false;
  bool discards = false;
  std::uint32_t framebuffer = none;
  vec4 clearValue{0};

  static Use of(TextureHandle texture, Usage usage, Name binding = {}) {
    return {texture, Kind::Texture, usage, texture.range, binding};
  }
  static Use of(BufferHandle buffer, Usage usage, Name binding = {}) {
    return {buffer, Kind::Buffer, usage, {}, binding};
  }
  [[nodiscard]] Use writing(WriteOptions options) const {
    Use result = *this;
    result.writes = true;
    result.discards = options.discard;
    return result;
  }
};

PassBuilder::PassBuilder(Graph& graph, std::string_view name)
    : graph_(graph), index_(static_cast<std::uint32_t>(graph.frame_.passes.size())) {
  Frame& frame = graph.frame_;
  if (graph.buildingPass_) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("pass '{}' is added while this one is being declared", name),
                {.module = std::string(graph.module_),
                 .pass = std::string(frame.passes.back().name),
                 .remedy = "add one pass after the other"});
  }
  const auto end = [](const auto& table) {
    return Slice{static_cast<std::uint32_t>(table.size())};
  };
  frame.passes.push_back({.name = arena().copy(name),
                          .module = graph.module_,
                          .accesses = end(frame.accesses),
                          .uniforms = end(frame.uniforms),
                          .steps = end(frame.steps)});
  graph.buildingPass_ = true;
}

PassBuilder::~PassBuilder() {
  graph_.buildingPass_ = false;
}

TextureHandle PassBuilder::createTexture(const TextureDesc& desc) {
  try {
    return graph_.createTexture(desc);
  } catch (const Error& error) {
    throw error.within(where(desc.label));
  }
}

BufferHandle PassBuilder::createBuffer(const BufferDesc& desc) {
  return graph_.createBuffer(desc);
}

Token PassBuilder::createToken(std::string_view label) {
  return write(Token{graph_.addResource({.name = graph_.labelOr(label)})});
}

void PassBuilder::sample(Name binding, TextureHandle texture) {
  use(Use::of(texture, Usage::Sampled, binding));
}

void PassBuilder::load(Name binding, BufferHandle buffer) {
  use(Use::of(buffer, Usage::Storage, binding));
}

void PassBuilder::loadUniform(Name binding, BufferHandle buffer) {
  use(Use::of(buffer, Usage::Uniform, binding));
}

TextureHandle PassBuilder::store(Name binding, TextureHandle texture, WriteOptions options) {
  return {use(Use::of(texture, Usage::Storage, binding).writing(options))};
}

BufferHandle PassBuilder::store(Name binding, BufferHandle buffer, WriteOptions options) {
  return {use(Use::of(buffer, Usage::Storage, binding).writing(options))};
}

void PassBuilder::read(BufferHandle buffer, Usage usage) {
  use(Use::of(buffer, usage));
}

void PassBuilder::read(Token token) {
  use({.handle = token, .kind = Kind::Token});
}

TextureHandle PassBuilder::write(TextureHandle texture, WriteOptions options) {
  return store({}, texture, options);
}

BufferHandle PassBuilder::write(BufferHandle buffer, WriteOptions options) {
  return store({}, buffer, options);
}

Token PassBuilder::write(Token token) {
  return {use({.handle = token, .kind = Kind::Token, .writes = true})};
}

void PassBuilder::copyFrom(TextureHandle texture) {
  use(Use::of(texture, Usage::CopySource));
}

void PassBuilder::copyFrom(BufferHandle buffer) {
  use(Use::of(buffer, Usage::CopySource));
}

TextureHandle PassBuilder::copyTo(TextureHandle texture, WriteOptions options) {
  return {use(Use::of(texture, Usage::CopyTarget).writing(options))};
}

BufferHandle PassBuilder::copyTo(BufferHandle buffer, WriteOptions options) {
  return {use(Use::of(buffer, Usage::CopyTarget).writing(options))};
}

TextureHandle PassBuilder::attach(const Attachment& attachment) {
  pass().framebuffers = std::max(pass().framebuffers, 1U);
  return attachTo(0, attachment);
}

void PassBuilder::testDepth(TextureHandle depth) {
  static_cast<void>(attach({.texture = depth, .readOnly = true}));
}

Framebuffer PassBuilder::createFramebuffer(const FramebufferDesc& desc) {
  if (desc.colors.size() == 0 && !desc.depth.texture) {
    throw Error(ErrorCode::InvalidAttachment, "a framebuffer has no attachment",
                where({}, "give it a colour or a depth texture"));
  }
  Framebuffer framebuffer{.index = pass().framebuffers++, .owner = {index_, graph_.epoch_}};
  const auto checkRole = [&](const Attachment& attachment, bool asDepth) {
    const Resource& resource = graph_.resource(attachment.texture);
    if (isDepth(resource) == asDepth) return;
    throw Error(
        ErrorCode::InvalidAttachment,
        fmt::format("'{}' cannot be a {} attachment", resource.name, asDepth ? "depth" : "colour"),
        where(resource.name, "give a depth format as `depth`, and others in `colors`"));
  };
  if (desc.depth.texture) checkRole(desc.depth, true);
  std::size_t count = 0;
  for (const Attachment& color : desc.colors) {
    checkRole(color, false);
    const TextureHandle written = attachTo(framebuffer.index, color);
    framebuffer.colors.at(count++) = written;
  }
  if (desc.depth.texture) framebuffer.depth = attachTo(framebuffer.index, desc.depth);
  return framebuffer;
}

TextureHandle PassBuilder::attachTo(std::uint32_t framebuffer, const Attachment& attachment) {
  Use attached = Use::of(attachment.texture, Usage::Attachment);
  attached.writes = !attachment.readOnly;
  attached.discards = attachment.discard || attachment.clear;
  attached.framebuffer = framebuffer;
  attached.clearValue = attachment.clear.value_or(vec4(0));
  return {use(attached)};
}

void PassBuilder::setUniformBytes(Name binding, std::span<const std::byte> bytes) {
  checkBinding(binding);
  binding.text = arena().copy(binding.text);
  graph_.frame_.uniforms.push_back({binding, arena().copy(bytes)});
  ++pass().uniforms.count;
}

void PassBuilder::sideEffect() {
  pass().sideEffect = true;
}

void PassBuilder::addStep(std::string_view name, const Framebuffer* framebuffer, bool subpass,
                          Step step) {
  if (hasExecute_ || (!subpass && pass().steps.count > 0)) {
    throw Error(ErrorCode::MixedExecution, "it has an execute callback and further steps",
                where({}, "call setExecute once, or use addSubpass for every step"));
  }
  if (framebuffer != nullptr && framebuffer->owner != Handle{index_, graph_.epoch_}) {
    throw Error(ErrorCode::StaleHandle,
                fmt::format("subpass '{}' has a framebuffer from another pass", name),
                where({}, "create the framebuffer in this pass"));
  }
  hasExecute_ = !subpass;
  step.name = arena().copy(name);
  step.framebuffer = framebuffer != nullptr ? framebuffer->index : 0;
  graph_.frame_.steps.push_back(step);
  ++pass().steps.count;
}

Handle PassBuilder::use(const Use& use) {
  try {
    return record(use);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::StaleHandle || !error.context().resource.empty()) {
      throw error.within(where(use.binding.text));
    }
    // A handle from elsewhere names nothing here, so the binding is the only clue.
    const std::string_view name = use.binding.text.empty() ? "a resource" : use.binding.text;
    throw Error(error.code(), fmt::format("for '{}', {}", name, error.cause()),
                where(name, error.context().remedy));
  }
}

Handle PassBuilder::record(const Use& use) {
  Frame& frame = graph_.frame_;
  const Resource& resource = graph_.resource(use.handle);
  const auto fail = [&](ErrorCode code, std::string_view fault, std::string remedy) {
    return Error(code, fmt::format("'{}' {}", resource.name, fault),
                 where(resource.name, std::move(remedy)));
  };
  if (resource.kind != use.kind) {
    throw fail(use.framebuffer == none ? ErrorCode::InvalidArgument : ErrorCode::InvalidAttachment,
               "is another kind of resource", "use textures, buffers and tokens as such");
  }
  if (resource.lifetime != Lifetime::Transient && !includes(resource.allowed, use.usage)) {
    throw fail(ErrorCode::InvalidArgument, "was not created for this use",
               "create it with that usage, or work in a transient texture");
  }
  checkBinding(use.binding);

  const Version& found = frame.versions[use.handle.version];
  Access access{.version = found.writer == index_ ? found.previous : use.handle.version,
                .written = use.writes ? 0 : none,
                .usage = use.usage,
                .range = use.range.within(resource.shape),
                .discards = use.discards,
                .framebuffer = use.framebuffer,
                .clearValue = use.clearValue,
                .binding = use.binding};
  access.binding.text = arena().copy(use.binding.text);
  checkOverlap(access);
  if (use.framebuffer != none) checkAttachment(access);

  if (use.writes) {
    if (use.usage == Usage::Storage && access.range.mips > 1) {
      throw fail(ErrorCode::InvalidArgument, "is stored to as several mips at once",
                 "pick one with handle.mip(level)");
    }
    const bool whole = access.range == Subresources{}.within(resource.shape);
    access.loads = !use.discards && graph_.isFilled(access.version, access.range);
    access.keeps = !use.discards || !whole;
    access.written = writeNextVersion(access);
  } else {
    checkWritten(access);
  }
  frame.accesses.push_back(access);
  ++pass().accesses.count;
  return {use.writes ? access.written : use.handle.version, graph_.epoch_};
}

std::uint32_t PassBuilder::writeNextVersion(const Access& access) {
  Frame& frame = graph_.frame_;
  Resource& resource = frame.resources[frame.resourceIndex(access)];
  const Version found = frame.versions[access.version];
  if (found.next == none) {
    resource.latest = static_cast<std::uint32_t>(frame.versions.size());
    frame.versions[access.version].next = resource.latest;
    frame.versions.push_back({found.resource, index_, access.version});
  } else if (const std::uint32_t writer = frame.versions[found.next].writer; writer != index_) {
    throw Error(ErrorCode::StaleHandle,
                fmt::format("it writes a version of '{}' that pass '{}' has already replaced",
                            resource.name, frame.passes[writer].name),
                where(resource.name, "write the handle that the earlier write returned"));
  }
  graph_.fill(resource.latest, access.range);
  return resource.latest;
}

void PassBuilder::checkWritten(const Access& access) const {
  const Frame& frame = graph_.frame_;
  const Resource& resource = frame.resourceOf(access);
  // A subpass may test against the depth that an earlier one draws.
  const Version& latest = frame.versions[resource.latest];
  const bool drawnHere = access.framebuffer != none && latest.writer == index_;
  if (graph_.isFilled(drawnHere ? resource.latest : access.version, access.range)) return;
  throw Error(
      ErrorCode::MissingWriter,
      fmt::format("'{}' is read where no pass has written it", resource.name),
      where(resource.name,
            "read the handle that the write returned, and only the mips and layers written"));
}

void PassBuilder::checkBinding(Name binding) const {
  const Frame& frame = graph_.frame_;
  const auto named = [&](const auto& entry) { return entry.binding == binding; };
  if (!binding.text.empty() && (std::ranges::any_of(pass().accesses.of(frame.accesses), named) ||
                                std::ranges::any_of(pass().uniforms.of(frame.uniforms), named))) {
    throw Error(ErrorCode::DuplicateBinding, fmt::format("'{}' is bound twice", binding.text),
                where(binding.text, "declare each access once, under a name of its own"));
  }
}

void PassBuilder::checkOverlap(const Access& access) const {
  const Frame& frame = graph_.frame_;
  const Resource& resource = frame.resourceOf(access);
  if (resource.kind == Kind::Token) return;
  for (const Access& other : pass().accesses.of(frame.accesses)) {
    if (&frame.resourceOf(other) != &resource || !other.range.overlaps(access.range)) continue;
    const bool bothRead = access.written == none && other.written == none;
    const bool drawnInTurn = access.framebuffer != none && other.framebuffer != none &&
                             access.framebuffer != other.framebuffer;
    if (bothRead || drawnInTurn) continue;
    throw Error(
        ErrorCode::FeedbackLoop,
        fmt::format("it both uses and writes '{}', whose versions share memory", resource.name),
        where(resource.name, resource.kind == Kind::Texture
                                 ? "write a new texture from createTexture, and publish that"
                                 : "declare the store alone, which may read the buffer too"));
  }
}

void PassBuilder::checkAttachment(const Access& access) const {
  const Frame& frame = graph_.frame_;
  const Resource& resource = frame.resourceOf(access);
  const auto fail = [&](std::string_view fault, std::string remedy) {
    return Error(ErrorCode::InvalidAttachment,
                 fmt::format("attachment '{}' {}", resource.name, fault),
                 where(resource.name, std::move(remedy)));
  };
  if (access.range.mips > 1 || access.range.layers > 1 || resource.shape.depth > 0) {
    throw fail("is more than one 2D image", "pick one with handle.mip(level).layer(index)");
  }
  if (access.written == none && !isDepth(resource)) {
    throw fail("is read-only but not depth", "sample it instead");
  }
  if (access.written == none && access.discards) {
    throw fail("is both read-only and replaced", "drop `readOnly`, or `clear` and `discard`");
  }
  if (isDepth(resource) && !(access.clearValue.x >= 0 && access.clearValue.x <= 1)) {
    throw fail("is cleared to a depth out of range", "use 0 for the farthest, up to 1");
  }
  const Size size = resource.shape.size.mip(access.range.firstMip);
  std::size_t sameKind = 0;
  for (const Access& other : pass().accesses.of(frame.accesses)) {
    if (other.framebuffer != access.framebuffer) continue;
    const Resource& beside = frame.resourceOf(other);
    if (beside.shape.size.mip(other.range.firstMip) != size) {
      throw fail(fmt::format("differs in size from '{}'", beside.name), "give them the same size");
    }
    sameKind += isDepth(beside) == isDepth(resource) ? 1 : 0;
  }
  if (sameKind == (isDepth(resource) ? 1 : Framebuffer::maxColors)) {
    throw fail("is one too many", "a framebuffer holds one depth texture and eight colours");
  }
}

ErrorContext PassBuilder::where(std::string_view resource, std::string remedy) const {
  return {.module = std::string(pass().module),
          .pass = std::string(pass().name),
          .resource = std::string(resource),
          .remedy = std::move(remedy)};
}

Arena& PassBuilder::arena() const {
  return graph_.arena_;
}

Pass& PassBuilder::pass() const {
  return graph_.frame_.passes[index_];
}

}  // namespace weft
