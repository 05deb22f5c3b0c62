#include <fmt/core.h>

#include <array>
#include <map>
#include <weft/graph/graph.hpp>
#include <weft/graph/report.hpp>

#include "fake_import.hpp"
#include "model.hpp"
#include "support/errors.hpp"
#include "support/properties.hpp"

namespace weft {
namespace {

using declared::none;
using model::Type;
using model::Verb;
using test::pick;

/// The choices that make a graph. Any numbers will do, so a change to one gives a similar graph.
using Recipe = std::vector<std::uint32_t>;

/// Declares a recipe's graph and its model side by side, mistakes included, and checks that each
/// use is refused exactly when the model refuses it.
class RandomGraph {
 public:
  RandomGraph(Graph& graph, Recipe recipe) : graph_(graph), recipe_(std::move(recipe)) {
    graph.reset({8, 8});
    for (std::uint32_t count = 2 + next(6); count > 0; --count) addResource();
    for (std::uint32_t count = 2 + next(14); count > 0; --count) {
      graph.addPass("Pass", [&](PassBuilder& pass) { addPass(pass); });
    }
    for (std::size_t index = 0; index < handles_.size(); ++index) {
      if (model.resources[index].output) graph.markOutput(handles_[index].front());
    }
  }

  model::Frame model;

 private:
  std::uint32_t next(std::size_t count) {
    return static_cast<std::uint32_t>(recipe_[cursor_++ % recipe_.size()] % count);
  }

  void addResource() {
    const Type type = next(2) == 0 ? Type::Texture : static_cast<Type>(next(5));
    model::Resource resource{.type = type, .output = next(5) == 0};
    if (type <= Type::ImportedTexture && next(2) == 0) {
      resource.mips = 2;
      resource.layers = 1 + next(2);
    }
    const TextureShape shape{{8, 8}, Format::RGBA8Unorm, resource.mips, resource.layers};
    Handle handle;
    if (type == Type::Texture) {
      handle = graph_.createTexture({.mips = shape.mips, .layers = shape.layers});
    } else if (type == Type::ImportedTexture) {
      handle = graph_.importTexture("import", test::FakeTexture{handles_.size(), shape});
    } else if (type == Type::Upload) {
      handle = graph_.upload("upload", bytesOf(1));
    } else {
      handle = graph_.createBuffer({.bytes = 4, .zeroed = type == Type::Zeroed});
    }
    graph_.setDomain(handle, next(2) == 0 ? "metres" : "radiance");
    model.add(resource);
    handles_.push_back({handle});
  }

  void addPass(PassBuilder& builder) {
    model::Pass pass{.sideEffect = next(4) == 0};
    if (pass.sideEffect) builder.sideEffect();
    builder.addSubpass(next(2) == 0 ? "near" : "far", [](PassContext&) {});
    for (std::uint32_t count = 1 + next(4); count > 0; --count) addUse(builder, pass, count == 1);
    if (next(10) == 0) {
      pass.uses.push_back(
          {static_cast<std::uint32_t>(handles_.size()), 0, Verb::Store, false, {0}});
      model.add(model::Resource{.type = Type::Token});
      handles_.push_back({Handle(), builder.createToken()});
    }
    model.add(std::move(pass));
  }

  void addUse(PassBuilder& builder, model::Pass& pass, bool mayAttach) {
    model::Use use{.resource = next(handles_.size())};
    const model::Resource resource = model.resources[use.resource];
    const bool isToken = resource.type == Type::Token;
    if (isToken && std::ranges::count(pass.uses, use.resource, &model::Use::resource) != 0) return;
    const std::uint32_t newest = model.newest(use.resource);
    use.version = std::max(next(4) == 0 ? next(newest + 1) : newest, isToken ? 1U : 0U);
    use.verb = static_cast<Verb>(next(mayAttach && resource.type <= Type::ImportedTexture ? 3 : 2));
    use.discard = use.writes() && !isToken && next(3) == 0;

    Subresources range{next(resource.mips), 1, next(resource.layers), 1};
    if (use.verb == Verb::Read && next(3) == 0) range.mips = resource.mips - range.firstMip;
    if (use.verb != Verb::Attach && next(2) == 0) range.layers = resource.layers - range.firstLayer;
    for (std::uint32_t image = 0; image < range.mips * range.layers; ++image) {
      use.images.insert((range.firstMip + image / range.layers) * resource.layers +
                        range.firstLayer + image % range.layers);
    }

    if (const std::optional<ErrorCode> code = model.refusal(pass, use)) {
      RC_ASSERT(static_cast<bool>(test::fails(*code, [&] { declare(builder, use, range); })));
      return;
    }
    declare(builder, use, range);
    pass.uses.push_back(use);
  }

  void declare(PassBuilder& pass, const model::Use& use, const Subresources& range) {
    std::vector<Handle>& versions = handles_[use.resource];
    const Handle handle = versions[use.version];
    const Type type = model.resources[use.resource].type;
    Handle written;
    const auto access = [&](auto typed, auto... options) {
      if (use.writes()) {
        written = pass.write(typed, options...);
      } else {
        pass.read(typed);
      }
    };
    if (use.verb == Verb::Attach) {
      written = pass.attach({.texture = {handle, range}, .discard = use.discard});
    } else if (type == Type::Token) {
      access(Token{handle});
    } else if (type <= Type::ImportedTexture) {
      access(TextureHandle{handle, range}, WriteOptions{use.discard});
    } else {
      access(BufferHandle{handle}, WriteOptions{use.discard});
    }
    if (written && written != versions.back()) versions.push_back(written);
  }

  Graph& graph_;
  Recipe recipe_;
  std::size_t cursor_ = 0;
  std::vector<std::vector<Handle>> handles_;
};

Recipe randomRecipe() {
  Recipe recipe(701);
  std::uint64_t state = pick(1U << 30U);
  for (std::uint32_t& choice : recipe) choice = (state = hashMix(state, 0x5851F42D)) >> 40U;
  return recipe;
}

/// Runs a plan as a device would, on memory that starts as garbage.
class Simulation {
 public:
  Simulation(const model::Frame& model, const declared::Frame& frame, const Plan& plan)
      : model_(model), frame_(frame), plan_(plan) {
    for (std::uint32_t index = 0; index < model.resources.size(); ++index) {
      const Type type = model.resources[index].type;
      if (type != Type::Upload && type != Type::ImportedTexture) continue;
      memoryOf(index) = model.versions[index].front();
    }
    for (const std::uint32_t pass : plan.order) run(pass);
  }

  model::Contents& memoryOf(std::uint32_t resource) {
    const std::uint32_t slot = plan_.resources[resource].slot;
    const std::size_t images = model_.versions[resource].front().size();
    const std::size_t address = slot != none ? slot : plan_.slots.size() + resource;
    return memory_.try_emplace(address, images, model::garbage).first->second;
  }

 private:
  void run(std::uint32_t index) {
    const std::vector<model::Use>& uses = model_.passes[index].uses;
    const auto accesses = frame_.passes[index].accesses.of(frame_.accesses);
    model::Symbol inputs = model::seedOf(index);
    for (std::size_t place = 0; place < uses.size(); ++place) {
      const std::uint32_t resource = uses[place].resource;
      if (model_.resources[resource].type == Type::Zeroed && cleared_.insert(resource).second) {
        memoryOf(resource) = {model::initial};
      }
      for (const std::uint32_t image : uses[place].images) {
        // An attachment loads as it is told to, and a shader looks at what it knows to be written.
        const model::Use& use = uses[place];
        const bool written = model_.versions[resource][use.version][image] != model::nothing;
        const bool looks =
            use.verb == Verb::Attach ? accesses[place].loads : written && !use.discard;
        inputs = hashMix(inputs, looks ? memoryOf(resource).at(image) : model::nothing);
      }
    }
    RC_ASSERT(inputs == model_.passes[index].inputs);
    for (std::size_t place = 0; place < uses.size(); ++place) {
      const model::Use& use = uses[place];
      if (!use.writes()) continue;
      const bool stored = use.verb != Verb::Attach || plan_.wanted[accesses[place].written];
      for (const std::uint32_t image : use.images) {
        memoryOf(use.resource).at(image) =
            stored ? model::resultOf(inputs, use, image) : model::garbage;
      }
    }
  }

  const model::Frame& model_;
  const declared::Frame& frame_;
  const Plan& plan_;
  std::map<std::size_t, model::Contents> memory_;
  std::set<std::uint32_t> cleared_;
};

void checkOutputs(const model::Frame& model, const Plan& plan, Simulation& simulation) {
  for (std::uint32_t index = 0; index < model.resources.size(); ++index) {
    if (!model.resources[index].output || plan.resources[index].first == none) continue;
    const model::Contents& expected = model.versions[index].back();
    for (std::size_t image = 0; image < expected.size(); ++image) {
      if (expected[image] == model::nothing) continue;
      RC_ASSERT(simulation.memoryOf(index)[image] == expected[image]);
    }
  }
}

/// Returns how many resources share a slot with an earlier one.
int checkSlots(const declared::Frame& frame, const Plan& plan) {
  std::set<std::uint32_t> taken;
  int sharing = 0;
  for (std::size_t index = 0; index < plan.resources.size(); ++index) {
    const Plan::Resource& resource = plan.resources[index];
    if (resource.slot == none) continue;
    const Plan::Slot& slot = plan.slots[resource.slot];
    RC_ASSERT(frame.resources[index].lifetime == declared::Lifetime::Transient);
    RC_ASSERT(slot.shape == frame.resources[index].shape && slot.usage == resource.usage);
    for (const Plan::Resource& other : std::span(plan.resources).first(index)) {
      const bool apart = other.last < resource.first || resource.last < other.first;
      RC_ASSERT(other.slot != resource.slot || apart);
    }
    sharing += taken.insert(resource.slot).second ? 0 : 1;
  }
  return sharing;
}

TEST(RandomGraphs, ComputeWhatTheirDeclarationsMean) {
  Graph graph;
  std::map<std::string, int> seen;
  EXPECT_TRUE(test::holdsFor(10000, [&] {
    const model::Frame model = RandomGraph(graph, randomRecipe()).model;
    const declared::Frame& frame = graph.declarations();
    const auto order = model.order();
    if (!order) {
      RC_ASSERT(static_cast<bool>(test::fails(ErrorCode::Cycle, [&] { compile(frame); })));
      ++seen["cycle"];
      return;
    }
    seen["reordered"] += std::ranges::is_sorted(*order) ? 0 : 1;
    seen["culled"] += order->size() < model.passes.size() ? 1 : 0;
    for (const bool aliasing : {true, false}) {
      const Plan plan = compile(frame, {.aliasing = aliasing});
      RC_ASSERT(plan.order == *order);
      Simulation simulation(model, frame, plan);
      checkOutputs(model, plan, simulation);
      const int sharing = checkSlots(frame, plan);
      RC_ASSERT(aliasing || sharing == 0);
      seen["aliased"] += sharing;
    }
  }));
  for (const char* kind : {"cycle", "reordered", "culled", "aliased"}) {
    EXPECT_GT(seen[kind], 50) << "too few graphs were of this kind: " << kind;
  }
}

std::string textOf(const declared::Frame& frame, const Plan& plan) {
  const GraphReport report = describe(frame, plan);
  std::string text =
      fmt::format("{} {} {}\n", report.transientBytes, report.peakLiveBytes, report.bandwidthBytes);
  for (const std::uint32_t pass : plan.order) text += fmt::format("{} ", pass);
  for (const bool wanted : plan.wanted) text += wanted ? '+' : '-';
  for (const GraphReport::Pass& pass : report.passes) {
    text += fmt::format("\n{} {}", pass.subpasses.front(), pass.cullReason);
  }
  for (std::size_t index = 0; index < plan.resources.size(); ++index) {
    const Plan::Resource& resource = plan.resources[index];
    text +=
        fmt::format("\n{} {} {} {} {}", report.resources[index].domain,
                    static_cast<int>(resource.usage), resource.first, resource.last, resource.slot);
  }
  return text;
}

TEST(RandomGraphs, AReusedPlanAndItsReportEqualFreshOnes) {
  Graph graph;
  std::array<int, 2> compiles{};
  EXPECT_TRUE(test::holdsFor(1500, [&] {
    PlanCache plans;
    std::string kept;
    Recipe recipe = randomRecipe();
    for (int change = 0; change < 6; ++change) {
      ++recipe[pick(200)];
      const declared::Frame& frame = graph.declarations();
      if (!RandomGraph(graph, recipe).model.order()) {
        RC_ASSERT(static_cast<bool>(test::fails(ErrorCode::Cycle, [&] { plans.update(frame); })));
        continue;
      }
      const CompileOptions options{.aliasing = change < 5};
      const bool compiled = plans.update(frame, options);
      if (compiled) kept = textOf(frame, plans.plan());
      ++compiles.at(compiled ? 1 : 0);
      RC_ASSERT(kept == textOf(frame, compile(frame, options)));
      RC_ASSERT(!plans.update(frame, options));
    }
  }));
  EXPECT_GT(std::min(compiles[0], compiles[1]), 1000);
}

}  // namespace
}  // namespace weft
