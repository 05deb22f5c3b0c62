#include <algorithm>
#include <weft/frame/executor.hpp>

namespace weft {

using namespace declared;

namespace {

ErrorContext placeOf(const Pass& pass) {
  return {.module = std::string(pass.module), .pass = std::string(pass.name)};
}

/// Names the pass that first uses the resource that could not be made.
Error blame(const Error& error, const Frame& frame, const Plan& plan) {
  for (std::size_t index = 0; index < frame.resources.size(); ++index) {
    const std::uint32_t first = plan.resources[index].first;
    if (first != none && frame.resources[index].name == error.context().resource) {
      return error.within(placeOf(frame.passes[plan.order[first]]));
    }
  }
  return error;
}

/// A buffer is written in whole words, so the last is padded with zeros.
void upload(const Buffer& buffer, std::span<const std::byte> bytes) {
  const std::size_t whole = bytes.size() / 4 * 4;
  if (whole > 0) buffer.write(bytes.first(whole));
  if (whole == bytes.size()) return;
  std::array<std::byte, 4> last{};
  std::ranges::copy(bytes.subspan(whole), last.begin());
  buffer.write(last, whole);
}

}  // namespace

void Executor::run(const Graph& graph, const RunOptions& options) {
  Encoder encoder(pool_->device());
  run(graph, encoder, options);
}

void Executor::run(const Graph& graph, Encoder& encoder, const RunOptions& options) {
  prepare(graph.declarations(), options);
  const std::vector<std::uint32_t>& order = plans_.plan().order;
  for (std::uint32_t position = 0; position < order.size(); ++position) {
    if (options.timing == Timing::Passes || (options.timing == Timing::Frame && position == 0)) {
      encoder.timestamp();
    }
    try {
      record(graph, position, encoder);
    } catch (const Error& error) {
      throw error.within(placeOf(graph.declarations().passes[order[position]]));
    }
  }
  Readback timestamps;
  if (options.timing != Timing::None) {
    encoder.timestamp();
    timestamps = encoder.readTimestamps();
  }
  encoder.submit();

  if (timestamps) {
    constexpr std::size_t mostPending = 8;
    times(pendingTimes_.size() >= mostPending);
    pendingTimes_.push_back({timestamps, options.timing == Timing::Passes ? report_ : nullptr,
                             runs_, pool_->device().generation()});
  }
  ++runs_;
}

void Executor::prepare(const Frame& frame, const RunOptions& options) {
  if (plans_.update(frame, options.compile)) {
    report_ = std::make_shared<GraphReport>(describe(frame, plans_.plan()));
    leased_ = false;
  }
  if (options.check) options.check(*report_, !leased_);
  const Plan& plan = plans_.plan();
  if (!leased_) {
    std::vector<std::string_view> labels(plan.slots.size());
    for (std::size_t index = frame.resources.size(); index-- > 0;) {
      const std::uint32_t slot = plan.resources[index].slot;
      if (slot != none) labels[slot] = frame.resources[index].name;
    }
    try {
      pool_->renew(lease_, plan.slots, labels);
    } catch (const Error& error) {
      throw blame(error, frame, plan);
    }
    leased_ = true;
  }

  backings_.assign(frame.resources.size(), {});
  for (std::size_t index = 0; index < frame.resources.size(); ++index) {
    const Resource& resource = frame.resources[index];
    const std::uint32_t slot = plan.resources[index].slot;
    PassContext::Backing& backing = backings_[index];
    if (resource.kind == Kind::Texture) {
      backing.texture =
          slot != none ? &lease_[slot]->texture : static_cast<const Texture*>(resource.object);
    } else if (resource.kind == Kind::Buffer) {
      backing.buffer =
          slot != none ? &lease_[slot]->buffer : static_cast<const Buffer*>(resource.object);
      if (slot != none && !resource.upload.empty()) upload(*backing.buffer, resource.upload);
    }
  }
}

void Executor::record(const Graph& graph, std::uint32_t position, Encoder& encoder) {
  const Frame& frame = graph.declarations();
  const Pass& pass = frame.passes[plans_.plan().order[position]];
  for (const Access& access : pass.accesses.of(frame.accesses)) {
    const std::uint32_t index = frame.resourceIndex(access);
    if (frame.resources[index].zeroed && plans_.plan().resources[index].first == position) {
      encoder.clear(*backings_[index].buffer);
    }
  }

  const Commands::Scope passScope(encoder);
  PassContext context(encoder, graph, pass, backings_);
  context.bindDeclared();
  attached_.clear();
  const std::span<const Step> steps = pass.steps.of(frame.steps);
  // Attachments that nothing draws to were still promised their clear values.
  for (std::uint32_t framebuffer = 0; framebuffer < pass.framebuffers; ++framebuffer) {
    if (std::ranges::count(steps, framebuffer, &Step::framebuffer) != 0) continue;
    beginRender(frame, pass, framebuffer, encoder);
    encoder.endRender();
  }
  for (const Step& step : steps) {
    const Commands::Scope stepScope(encoder);
    if (pass.framebuffers > 0) beginRender(frame, pass, step.framebuffer, encoder);
    step.call(step.callback, context);
    if (pass.framebuffers > 0) encoder.endRender();
  }
}

void Executor::beginRender(const Frame& frame, const Pass& pass, std::uint32_t framebuffer,
                           Encoder& encoder) {
  const bool single = pass.steps.count <= 1 && pass.framebuffers == 1;
  std::array<RenderAttachment, Framebuffer::maxColors + 1> attachments;
  std::size_t count = 0;
  for (const Access& access : pass.accesses.of(frame.accesses)) {
    if (access.framebuffer != framebuffer) continue;
    // A framebuffer clears only when it is first begun, and otherwise builds on earlier subpasses.
    const bool resumes = std::ranges::any_of(attached_, [&](const Access* earlier) {
      return earlier == &access || (!access.discards && earlier->version == access.version &&
                                    earlier->range == access.range);
    });
    attached_.push_back(&access);
    const bool readOnly = access.written == none;
    attachments.at(count++) = {.texture = *backings_[frame.resourceIndex(access)].texture,
                               .mip = access.range.firstMip,
                               .layer = access.range.firstLayer,
                               .load = access.loads || resumes,
                               .store = readOnly || !single || plans_.plan().wanted[access.written],
                               .readOnly = readOnly,
                               .clearValue = access.clearValue};
  }
  encoder.beginRender(std::span(attachments).first(count), pass.name);
}

const std::optional<GpuTimes>& Executor::times(bool wait) {
  const Device& device = pool_->device();
  std::erase_if(pendingTimes_, [&](const PendingTimes& pending) {
    return pending.generation != device.generation();
  });
  std::optional<PendingTimes> newest;
  for (; !pendingTimes_.empty() && (wait || pendingTimes_.front().timestamps.ready());
       pendingTimes_.pop_front()) {
    newest = std::move(pendingTimes_.front());
  }
  if (!newest || device.isLost()) return times_;

  const std::vector<double> stamps = millisecondsOf(newest->timestamps, device);
  GpuTimes times{newest->run, stamps.back()};
  for (std::size_t index = 0; newest->passes && index + 1 < stamps.size(); ++index) {
    const GraphReport::Pass& pass = newest->passes->passes[index];
    times.passes.push_back(
        {pass.name, pass.module, std::max(stamps[index + 1] - stamps[index], 0.0)});
  }
  return times_ = std::move(times);
}

}  // namespace weft
