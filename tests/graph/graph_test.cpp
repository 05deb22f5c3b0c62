#include <cstdlib>
#include <weft/graph/report.hpp>

#include "fake_import.hpp"
#include "graph/workload.hpp"
#include "support/errors.hpp"

namespace {
std::size_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept {
  std::free(memory);
}

namespace weft {
namespace {

using test::fails;
using enum ErrorCode;

class GraphTest : public testing::Test {
 public:
  GraphTest() { graph.setModule("Mine"); }

  TextureHandle draw(std::string_view name, TextureHandle input = {},
                     const TextureDesc& desc = {}) {
    return graph.addPass(name, [&](PassBuilder& pass) {
      if (input) pass.read(input);
      return pass.attach(pass.createTexture(desc));
    });
  }

  /// Whether the declaration throws, naming the module, the pass, `subject` and a remedy.
  testing::AssertionResult refuses(ErrorCode code, const std::string& subject,
                                   const std::function<void(PassBuilder&)>& declare) {
    return fails(code, [&] { graph.addPass("Bad", declare); }, {"'Mine'", "'Bad'", subject, "; "});
  }

  [[nodiscard]] GraphReport report() const {
    return describe(graph.declarations(), compile(graph.declarations()));
  }

  Graph graph{{100, 50}};
};

TEST_F(GraphTest, ASteadyFrameTakesNothingFromTheHeap) {
  PlanCache plans;
  bench::declareChain(graph, 100);
  const std::size_t cold = allocations;
  EXPECT_TRUE(plans.update(graph.declarations()));
  const std::size_t warm = allocations;
  bench::declareChain(graph, 100);
  const bool compiled = plans.update(graph.declarations());
  EXPECT_EQ(allocations, warm);
  EXPECT_GT(warm, cold);
  EXPECT_FALSE(compiled);
}

TEST_F(GraphTest, SizesAreRelativeOrAbsolute) {
  EXPECT_EQ(graph.shapeOf({.scale = {0.339, 0.001}}).size, (Size{33, 1}));
  const TextureHandle chain = graph.createTexture({.size = {9, 4}, .mips = TextureDesc::allMips});
  EXPECT_EQ(graph.shapeOf(chain).mips, 4U);
  EXPECT_EQ(graph.sizeOf(chain.mip(3)), (Size{1, 1}));
  const auto create = [](TextureDesc desc) {
    return [desc](PassBuilder& pass) { static_cast<void>(pass.createTexture(desc)); };
  };
  EXPECT_TRUE(refuses(InvalidArgument, "scale", create({.scale = {0, 1}})));
  EXPECT_TRUE(refuses(InvalidArgument, "9 mips", create({.mips = 9})));
  EXPECT_TRUE(refuses(LimitExceeded, "layers", create({.layers = ~0U})));
}

TEST_F(GraphTest, AChainTakesTurnsInTwoTextures) {
  TextureHandle last;
  for (int pass = 0; pass < 9; ++pass) last = draw("Step", last);
  // With no write of its own, this pass must still keep its input alive.
  graph.addPass("Show", [&](PassBuilder& pass) {
    pass.read(last);
    pass.sideEffect();
  });
  const GraphReport described = report();
  EXPECT_EQ(described.transientBytes, 2 * 100 * 50 * 8U);
  EXPECT_EQ(described.peakLiveBytes, described.transientBytes);
  EXPECT_EQ(described.resources.back().last, 9U);
  EXPECT_EQ(described.resources.back().usage, Usage::Attachment | Usage::Sampled);
}

TEST_F(GraphTest, TheReportSaysWhyEachPassWasCulled) {
  draw("Unread", draw("Feeder"));
  const TextureHandle lost = draw("Lost");
  graph.markOutput(graph.addPass("Clear", [&](PassBuilder& pass) {
    return pass.attach({.texture = lost, .clear = vec4(1)});
  }));
  graph.addPass("Idle", [](PassBuilder&) {});
  std::vector<std::string> reasons;
  for (const GraphReport::Pass& pass : report().passes) reasons.push_back(pass.cullReason);
  EXPECT_THAT(reasons, testing::ElementsAre("", "only culled passes such as 'Unread' use 'Feeder'",
                                            "nothing reads 'Unread'",
                                            "'Clear' replaces 'Lost' before anything reads it",
                                            "it writes nothing and has no side effect"));
}

TEST_F(GraphTest, MisusedHandlesAreRefusedByName) {
  const TextureHandle color = draw("color");
  EXPECT_TRUE(refuses(FeedbackLoop, "'color'", [&](PassBuilder& pass) {
    pass.read(color);
    static_cast<void>(pass.attach(color));
  }));
  const auto write = [&](PassBuilder& pass) { static_cast<void>(pass.write(color)); };
  graph.addPass("First", write);
  EXPECT_TRUE(refuses(StaleHandle, "'color' that pass 'First'", write));
  EXPECT_TRUE(
      refuses(StaleHandle, "'source'", [](PassBuilder& pass) { pass.sample("source", {}); }));
  EXPECT_TRUE(refuses(StaleHandle, "another frame",
                      [](PassBuilder& pass) { pass.read(Graph().createTexture({})); }));
  EXPECT_TRUE(refuses(MissingWriter, "'blank'", [](PassBuilder& pass) {
    pass.read(pass.createTexture({.label = "blank"}));
  }));
  EXPECT_TRUE(refuses(DuplicateBinding, "'source'", [&](PassBuilder& pass) {
    pass.sample("source", color);
    pass.setUniform("source", 1);
  }));
  EXPECT_TRUE(refuses(InvalidArgument, "'photo'", [&](PassBuilder& pass) {
    pass.copyFrom(graph.importTexture("photo", test::FakeTexture{}));
  }));
}

TEST_F(GraphTest, BadAttachmentsAreRefusedByName) {
  const TextureHandle color = draw("color");
  const TextureHandle depth = draw("depth", {}, {.format = Format::Depth32Float});
  const auto framebuffer = [&](const std::string& subject, const FramebufferDesc& desc) {
    return refuses(InvalidAttachment, subject,
                   [&](PassBuilder& pass) { static_cast<void>(pass.createFramebuffer(desc)); });
  };
  const Handle buffer = graph.createBuffer({.label = "counts"});
  EXPECT_TRUE(framebuffer("no attachment", {}));
  EXPECT_TRUE(framebuffer("'counts'", {.colors = {{.texture = {buffer}}}}));
  EXPECT_TRUE(framebuffer("'depth'", {.colors = {{depth}}}));
  EXPECT_TRUE(framebuffer("'color'", {.depth = {color}}));
  EXPECT_TRUE(framebuffer("'color'", {.colors = {{.texture = color, .readOnly = true}}}));
  EXPECT_TRUE(framebuffer("'depth'", {.depth = {.texture = depth, .clear = vec4(2)}}));
  EXPECT_TRUE(
      framebuffer("'depth'", {.depth = {.texture = depth, .discard = true, .readOnly = true}}));
  EXPECT_TRUE(
      framebuffer("'chain'", {.colors = {{graph.createTexture({.label = "chain", .mips = 2})}}}));
  EXPECT_TRUE(framebuffer("differs in size",
                          {.colors = {{graph.createTexture({.size = {1, 1}})}}, .depth = {depth}}));
}

TEST_F(GraphTest, MisusedPassesAreRefusedByName) {
  const auto idle = [](PassContext&) {};
  EXPECT_TRUE(refuses(MixedExecution, "execute", [&](PassBuilder& pass) {
    pass.addSubpass("one", idle);
    pass.setExecute(idle);
  }));
  EXPECT_TRUE(refuses(StaleHandle, "'one'",
                      [&](PassBuilder& pass) { pass.addSubpass("one", Framebuffer(), idle); }));
  EXPECT_TRUE(refuses(InvalidArgument, "'Inner'", [&](PassBuilder&) { draw("Inner"); }));
  EXPECT_TRUE(refuses(InvalidArgument, "reset", [&](PassBuilder&) { graph.reset({1, 1}); }));

  draw("One", {}, {.allocationKey = "key"});
  draw("Two", {}, {.allocationKey = "key"});
  EXPECT_TRUE(fails(DuplicateAllocationKey, [&] { compile(graph.declarations()); },
                    {"'Mine'", "'One'", "'Two'", "'key'"}));
}

TEST_F(GraphTest, ACycleNamesItsPassesAndResource) {
  const TextureHandle old = draw("color");
  const TextureHandle derived = graph.addPass("Overwrite", [&](PassBuilder& pass) {
    static_cast<void>(pass.write(old));
    return pass.write(pass.createTexture({.label = "derived"}));
  });
  graph.addPass("Compare", [&](PassBuilder& pass) {
    pass.read(old);
    pass.read(derived);
    pass.sideEffect();
  });
  EXPECT_TRUE(
      fails(Cycle, [&] { compile(graph.declarations()); },
            {"'Mine'", "'Compare' must precede 'Overwrite' for 'color'", "'derived'", "; "}));
}

}  // namespace
}  // namespace weft
