#include <array>
#include <weft/pipeline/render_pipeline.hpp>

#include "support/errors.hpp"
#include "support/properties.hpp"

namespace weft {
namespace {

using test::fails;
using test::pick;
using enum ErrorCode;
using Log = std::vector<std::string>;

class Plain : public RenderModule {
 public:
  explicit Plain(std::string type) : RenderModule({.type = std::move(type)}) {}
  void setup(ModuleContext&) override {}
};

/// Notes each callback, and then calls `hook` with its name.
class Logged : public StatefulModule {
 public:
  Logged(std::string type, std::string name, Log& log)
      : StatefulModule({.type = std::move(type)}), name_(std::move(name)), log_(log) {}

  void setup(ModuleContext&) override {}
  void attach(RenderPipeline&) override { note("attach"); }
  void detach(RenderPipeline&) override { note("detach"); }
  void dispose() override { note("dispose"); }
  [[nodiscard]] std::shared_ptr<StatefulModule> clone() const override {
    return cloneable ? std::make_shared<Logged>(type(), name_ + "'", log_) : nullptr;
  }

  bool cloneable = true;
  std::function<void(const std::string&)> hook = [](const std::string&) {};

 private:
  void note(const std::string& event) {
    log_.push_back(event + " " + name_);
    hook(event);
  }

  std::string name_;
  Log& log_;
};

auto throwsOn(const std::string& fatal, ErrorCode code) {
  return [=](const std::string& event) {
    if (event == fatal) throw Error(code, "as asked");
  };
}

/// Two pipelines and ten modules of five types, beside lists that say what they should do.
class Editor {
 public:
  Editor() {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Part& part = parts_.at(index);
      part = {std::to_string(index), std::string(1, "ABCDE"[index % 5]),
              static_cast<Sort>(pick(4))};
      const auto logged = std::make_shared<Logged>(part.type, part.name, log_);
      logged->cloneable = part.sort != Sort::Unique;
      if (part.sort == Sort::Failing) logged->hook = throwsOn("attach", OutOfMemory);
      part.module = logged;
      if (part.sort == Sort::Plain) part.module = std::make_shared<Plain>(part.type);
    }
  }

  void editAtRandom() {
    Side& side = sides_.at(pick(2));
    const std::uint32_t choice = pick(40);
    std::optional<ErrorCode> thrown;
    refusal_.reset();
    try {
      if (choice < 32) edit(side, static_cast<Edit>(choice % 6));
      if (choice >= 32 && choice < 36) clone(side);
      if (choice >= 36 && choice < 39) disposeModule(side, parts_.at(pick(parts_.size())));
      if (choice == 39) dispose(side);
    } catch (const Error& error) {
      thrown = error.code();
    }
    RC_ASSERT(thrown == refusal_);
    RC_ASSERT(log_ == expected_);
    RC_ASSERT(side.pipeline.types() == typesOf(side.list));
    for (Part& part : parts_) {
      RC_ASSERT(side.pipeline.has(part.module) == holds(side, part));
      if (holds(side, part)) RC_ASSERT(side.pipeline.get(part.type) == part.module);
    }
  }

 private:
  enum class Sort : std::uint8_t { Plain, Stateful, Unique, Failing };
  enum class Edit : std::uint8_t { Append, Prepend, Before, After, Replace, Remove };

  struct Part {
    std::string name;
    std::string type;
    Sort sort = Sort::Plain;
    bool disposed = false;
    RenderPipeline::Module module{};
  };
  using List = std::vector<Part*>;

  struct Side {
    RenderPipeline pipeline;
    List list;
    bool disposed = false;
  };

  static bool holds(const Side& side, const Part& part) {
    return std::ranges::count(side.list, &part) != 0;
  }
  static std::vector<std::string> typesOf(const List& list) {
    std::vector<std::string> types;
    for (const Part* part : list) types.push_back(part->type);
    return types;
  }
  [[nodiscard]] bool isOwned(const Part& part) const {
    return part.sort != Sort::Plain && (holds(sides_[0], part) || holds(sides_[1], part));
  }
  void expect(const char* event, const Part& part, const char* suffix = "") {
    if (part.sort != Sort::Plain) expected_.push_back(event + (" " + part.name) + suffix);
  }
  void refuseIf(bool condition, ErrorCode code) {
    if (condition && !refusal_) refusal_ = code;
  }

  void edit(Side& side, Edit edit) {
    Part& part = parts_.at(pick(parts_.size()));
    const bool aimed = !side.list.empty() && !test::oneIn(4);
    const Part& anchor =
        aimed ? *side.list[pick(side.list.size())] : parts_.at(pick(parts_.size()));
    const bool byType = test::oneIn(2);
    const auto found = std::ranges::find_if(side.list, [&](const Part* held) {
      return byType ? held->type == anchor.type : held == &anchor;
    });
    refuseIf(side.disposed, Disposed);
    refuseIf(edit >= Edit::Before && found == side.list.end(), UnknownAnchor);
    if (!refusal_) editList(side.list, edit, found, part);

    RenderPipeline& pipeline = side.pipeline;
    const Anchor at = byType ? Anchor(anchor.type) : Anchor(anchor.module);
    if (edit == Edit::Append) pipeline.append(part.module);
    if (edit == Edit::Prepend) pipeline.prepend(part.module);
    if (edit == Edit::Before) pipeline.insertBefore(at, part.module);
    if (edit == Edit::After) pipeline.insertAfter(at, part.module);
    if (edit == Edit::Replace) pipeline.replace(at, part.module);
    if (edit == Edit::Remove) pipeline.remove(at);
  }

  void editList(List& list, Edit edit, List::iterator anchor, Part& part) {
    const Part* leaving = edit >= Edit::Replace ? *anchor : nullptr;
    if (edit != Edit::Remove) {
      if (leaving == &part) return;
      for (const Part* held : list)
        refuseIf(held != leaving && held->type == part.type, DuplicateModule);
      refuseIf(part.disposed, Disposed);
      refuseIf(isOwned(part), ModuleOwned);
      if (!refusal_) expect("attach", part);
      refuseIf(part.sort == Sort::Failing, OutOfMemory);
      if (refusal_) return;
      if (edit == Edit::Append) anchor = list.end();
      if (edit == Edit::Prepend) anchor = list.begin();
      list.insert(edit == Edit::After ? anchor + 1 : anchor, &part);
    }
    if (leaving == nullptr) return;
    expect("detach", *leaving);
    std::erase(list, leaving);
  }

  /// The clone is dropped at once, which disposes of its modules.
  void clone(Side& side) {
    refuseIf(side.disposed, Disposed);
    List cloned;
    for (Part* part : side.list) {
      refuseIf(part->sort == Sort::Unique, NotCloneable);
      if (refusal_) break;
      expect("attach", *part, "'");
      cloned.insert(cloned.begin(), part);
    }
    for (const Part* part : cloned) {
      expect("detach", *part, "'");
      expect("dispose", *part, "'");
    }
    const std::shared_ptr<RenderPipeline> copy = side.pipeline.clone();
    RC_ASSERT(copy->types() == typesOf(side.list));
    for (const Part* part : side.list)
      RC_ASSERT(copy->has(part->module) == (part->sort == Sort::Plain));
  }

  void expectDisposal(Side& side, Part& part) {
    if (std::erase(side.list, &part) != 0) expect("detach", part);
    refuseIf(isOwned(part), ModuleOwned);
    if (refusal_ || part.sort == Sort::Plain) return;
    if (!std::exchange(part.disposed, true)) expect("dispose", part);
  }

  void disposeModule(Side& side, Part& part) {
    expectDisposal(side, part);
    side.pipeline.disposeModule(part.module);
  }

  void dispose(Side& side) {
    while (!side.list.empty()) expectDisposal(side, *side.list.back());
    side.disposed = true;
    side.pipeline.dispose();
  }

  Log log_;
  Log expected_;
  std::optional<ErrorCode> refusal_;
  std::array<Part, 10> parts_;
  std::array<Side, 2> sides_;
};

TEST(Pipeline, RandomEditsDoWhatAListWould) {
  EXPECT_TRUE(test::holdsFor(2000, [] {
    Editor editor;
    for (int edit = 0; edit < 25; ++edit) editor.editAtRandom();
  }));
}

TEST(Pipeline, RefusalsSayWhatToDo) {
  RenderPipeline pipeline;
  pipeline.append(std::make_shared<Plain>("ShadowMaskPass"));
  const auto twin = std::make_shared<Plain>("ShadowMaskPass");
  EXPECT_TRUE(fails(UnknownAnchor, [&] { pipeline.remove("ShadowMask"); },
                    {"'ShadowMask'", "did you mean 'ShadowMaskPass'"}));
  EXPECT_TRUE(fails(UnknownAnchor, [&] { pipeline.remove(twin); }, {"by its type"}));
  EXPECT_TRUE(
      fails(DuplicateModule, [&] { pipeline.append(twin); }, {"'ShadowMaskPass'", "replace()"}));
  EXPECT_TRUE(fails(InvalidArgument, [&] { pipeline.append(nullptr); }));
}

TEST(Pipeline, DisposalOutlastsExceptionsAndReportsTheFirst) {
  Log log;
  const auto first = std::make_shared<Logged>("A", "a", log);
  const auto last = std::make_shared<Logged>("B", "b", log);
  first->hook = throwsOn("dispose", OutOfMemory);
  last->hook = throwsOn("detach", DeviceLost);
  RenderPipeline pipeline;
  pipeline.append(first).append(last);
  EXPECT_TRUE(fails(DeviceLost, [&] { pipeline.dispose(); }));
  pipeline.dispose();
  EXPECT_EQ(log, (Log{"attach a", "attach b", "detach b", "dispose b", "detach a", "dispose a"}));
}

TEST(Pipeline, AnAttachThatEditsIsRolledBack) {
  Log log;
  RenderPipeline pipeline;
  pipeline.append(std::make_shared<Plain>("Old"));
  const auto module = std::make_shared<Logged>("New", "new", log);
  module->hook = [&](const std::string&) { pipeline.remove("Old"); };
  EXPECT_TRUE(fails(InvalidArgument, [&] { pipeline.replace("Old", module); }, {"'New'"}));
  EXPECT_EQ(pipeline.types(), Log{"Old"});
  module->hook = [](const std::string&) {};
  EXPECT_EQ(pipeline.replace("Old", module).types(), Log{"New"});
}

}  // namespace
}  // namespace weft
