#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/core/log.hpp>
#include <weft/core/text.hpp>
#include <weft/pipeline/render_pipeline.hpp>

namespace weft {
namespace {

Error ownedElsewhere(const RenderModule& module) {
  return {ErrorCode::ModuleOwned,
          "it has state, and another pipeline holds it",
          {.module = module.type(), .remedy = "remove it from that one first, or use a clone"}};
}

}  // namespace

RenderPipeline::~RenderPipeline() {
  try {
    dispose();
  } catch (const std::exception& error) {
    warn(error.what());
  } catch (...) {
    warn("a module threw while it was being disposed of");
  }
}

RenderPipeline& RenderPipeline::append(Module module) {
  return insert(modules_.size(), std::move(module));
}

RenderPipeline& RenderPipeline::prepend(Module module) {
  return insert(0, std::move(module));
}

RenderPipeline& RenderPipeline::insertBefore(const Anchor& anchor, Module module) {
  return insert(require(anchor), std::move(module));
}

RenderPipeline& RenderPipeline::insertAfter(const Anchor& anchor, Module module) {
  return insert(require(anchor) + 1, std::move(module));
}

RenderPipeline& RenderPipeline::replace(const Anchor& anchor, Module module) {
  const std::size_t place = require(anchor);
  const Module old = modules_[place];
  if (module == old) return *this;
  admit(module, old.get());
  modules_[place] = std::move(module);
  release(*old);
  return *this;
}

RenderPipeline& RenderPipeline::remove(const Anchor& anchor) {
  const Module old = modules_[require(anchor)];
  std::erase(modules_, old);
  release(*old);
  return *this;
}

RenderPipeline::Module RenderPipeline::get(const Anchor& anchor) {
  return std::const_pointer_cast<RenderModule>(std::as_const(*this).get(anchor));
}

std::shared_ptr<const RenderModule> RenderPipeline::get(const Anchor& anchor) const {
  const std::size_t place = find(anchor);
  return place < modules_.size() ? modules_[place] : nullptr;
}

std::vector<std::string> RenderPipeline::types() const {
  std::vector<std::string> types(modules_.size());
  std::ranges::transform(modules_, types.begin(), &RenderModule::type);
  return types;
}

std::shared_ptr<RenderPipeline> RenderPipeline::clone() const {
  checkUsable();
  auto copy = std::make_shared<RenderPipeline>();
  for (const Module& module : modules_) {
    const auto* stateful = dynamic_cast<const StatefulModule*>(module.get());
    Module twin = stateful != nullptr ? stateful->clone() : module;
    if (!twin) {
      throw Error(ErrorCode::NotCloneable, "it has state, and cannot be cloned",
                  {.module = module->type(), .remedy = "override StatefulModule::clone"});
    }
    copy->append(std::move(twin));
  }
  return copy;
}

void RenderPipeline::disposeModule(const Module& module) {
  if (module && has(module)) remove(module);
  auto* stateful = dynamic_cast<StatefulModule*>(module.get());
  if (stateful == nullptr) return;
  if (stateful->attached_) throw ownedElsewhere(*module);
  if (!std::exchange(stateful->disposed_, true)) stateful->dispose();
}

void RenderPipeline::dispose() {
  if (!disposed_) checkEditable();
  disposed_ = true;
  std::exception_ptr first;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!first) first = std::current_exception();
    }
  };
  while (!modules_.empty()) {
    const Module last = std::move(modules_.back());
    modules_.pop_back();
    attempt([&] { release(*last); });
    attempt([&] { disposeModule(last); });
  }
  if (first) std::rethrow_exception(first);
}

std::size_t RenderPipeline::find(const Anchor& anchor) const {
  const auto found = std::ranges::find_if(modules_, [&](const Module& module) {
    return anchor.module != nullptr ? module.get() == anchor.module : module->type() == anchor.type;
  });
  return static_cast<std::size_t>(found - modules_.begin());
}

std::size_t RenderPipeline::require(const Anchor& anchor) const {
  checkEditable();
  if (const std::size_t place = find(anchor); place < modules_.size()) return place;
  const std::vector<std::string> owned = types();
  const std::vector<std::string_view> names(owned.begin(), owned.end());
  if (has(anchor.type)) {
    throw Error(ErrorCode::UnknownAnchor, "the pipeline holds another module of this type",
                {.module = anchor.type, .remedy = "name the anchor by its type"});
  }
  throw Error(
      ErrorCode::UnknownAnchor, "the pipeline has no module of this type",
      {.module = anchor.type,
       .remedy = names.empty() ? "append to an empty pipeline"
                               : fmt::format("did you mean '{}'? It has {}",
                                             nearestWord(anchor.type, names), listOf(names))});
}

void RenderPipeline::checkUsable() const {
  if (disposed_) {
    throw Error(ErrorCode::Disposed, "the pipeline has been disposed of",
                {.remedy = "create a new one"});
  }
}

void RenderPipeline::checkEditable() const {
  checkUsable();
  if (attaching_ != nullptr) {
    throw Error(ErrorCode::InvalidArgument, "it edits the pipeline that it is being attached to",
                {.module = attaching_->type(), .remedy = "make each edit after the other"});
  }
}

void RenderPipeline::admit(const Module& module, const RenderModule* replaced) {
  checkEditable();
  if (!module || module->type().empty()) {
    throw Error(ErrorCode::InvalidArgument, "the module is null, or has no type",
                {.remedy = "pass a module whose description has a type"});
  }
  if (const Module twin = get(module->type()); twin && twin.get() != replaced) {
    throw Error(ErrorCode::DuplicateModule, "the pipeline already has a module of this type",
                {.module = module->type(), .remedy = "use replace(), or give it another type"});
  }
  auto* stateful = dynamic_cast<StatefulModule*>(module.get());
  if (stateful == nullptr) return;
  if (stateful->disposed_) {
    throw Error(ErrorCode::Disposed, "it has been disposed of",
                {.module = module->type(), .remedy = "create a new one"});
  }
  if (stateful->attached_) throw ownedElsewhere(*module);
  stateful->attached_ = true;
  attaching_ = stateful;
  try {
    stateful->attach(*this);
  } catch (...) {
    stateful->attached_ = false;
    attaching_ = nullptr;
    throw;
  }
  attaching_ = nullptr;
}

RenderPipeline& RenderPipeline::insert(std::size_t place, Module module) {
  admit(module, nullptr);
  modules_.insert(modules_.begin() + static_cast<std::ptrdiff_t>(place), std::move(module));
  return *this;
}

void RenderPipeline::release(RenderModule& module) {
  if (auto* stateful = dynamic_cast<StatefulModule*>(&module)) {
    stateful->attached_ = false;
    stateful->detach(*this);
  }
}

}  // namespace weft
