#include <array>
#include <map>
#include <set>
#include <variant>
#include <weft/pipeline/module_order.hpp>

#include "support/errors.hpp"
#include "support/properties.hpp"

namespace weft {
namespace {

using test::fails;
using test::oneIn;
using test::pick;
using enum ErrorCode;
using Modules = std::vector<ModuleDesc>;
using Order = std::vector<std::uint32_t>;

constexpr std::array<Key<int>, 3> keys{{{"color"}, {"depth"}, {"mask"}}};
constexpr Key<int> color = keys[0];
constexpr Key<int> depth = keys[1];
constexpr Key<int> picture{"picture"};

std::vector<ModuleUse> usesOf(const Modules& modules) {
  std::vector<ModuleUse> uses;
  for (const ModuleDesc& module : modules) uses.push_back({&module});
  return uses;
}

Order orderOf(const Modules& modules) {
  return orderModules(usesOf(modules), picture);
}

Modules randomModules() {
  Modules modules(1 + pick(8));
  for (ModuleDesc& module : modules) {
    for (const Name key : keys) {
      if (oneIn(3)) module.writes.push_back(key);
      if (!oneIn(3)) continue;
      module.reads.push_back(
          {key, oneIn(3) ? Read::Version::Final : Read::Version::Current, !oneIn(4)});
    }
  }
  return modules;
}

/// The module whose value a read is entitled to, or -1.
int sourceOf(const Modules& modules, int reader, const Read& read) {
  int source = -1;
  for (int other = 0; other < std::ssize(modules); ++other) {
    const bool inReach = read.version == Read::Version::Final ? other != reader : other < reader;
    if (inReach && std::ranges::count(modules[other].writes, read.resource) != 0) source = other;
  }
  return source;
}

/// Whether it is the key's last writer, and the key's consumers all get an earlier one's value.
bool comesTooLate(const Modules& modules, int writer, Name key) {
  bool consumed = false;
  for (int other = 0; other < std::ssize(modules); ++other) {
    const bool rewrites = std::ranges::count(modules[other].writes, key) != 0;
    if (rewrites && other > writer) return false;
    for (const Read& read : modules[other].reads) {
      const int source = read.resource == key ? sourceOf(modules, other, read) : -1;
      if (source == writer) return false;
      consumed = consumed || (source >= 0 && !rewrites);
    }
  }
  return consumed;
}

std::variant<Order, ErrorCode> naiveOrder(const Modules& modules) {
  std::map<int, std::set<int>> waiting;
  for (int module = 0; module < std::ssize(modules); ++module) {
    std::set<int>& sources = waiting[module];
    for (const Read& read : modules[module].reads) {
      const int source = sourceOf(modules, module, read);
      if (source < 0 && !read.optional) return MissingWriter;
      if (source >= 0) sources.insert(source);
    }
  }
  for (int module = 0; module < std::ssize(modules); ++module) {
    const std::vector<Name>& written = modules[module].writes;
    const auto isLost = [&](Name key) { return comesTooLate(modules, module, key); };
    if (!written.empty() && std::ranges::all_of(written, isLost)) return ConflictingWriters;
  }
  Order order;
  while (!waiting.empty()) {
    const auto ready =
        std::ranges::find_if(waiting, [](const auto& entry) { return entry.second.empty(); });
    if (ready == waiting.end()) return Cycle;
    const int module = ready->first;
    order.push_back(module);
    waiting.erase(ready);
    for (auto& [other, sources] : waiting) sources.erase(module);
  }
  return order;
}

/// Each module publishes its own number, and must see its sources' and then its own.
void checkVisibility(const Modules& modules, const Order& order) {
  Blackboard blackboard;
  for (const std::uint32_t place : order) {
    const auto self = static_cast<int>(place);
    blackboard.enter(place, modules[place].reads);
    for (const Read& read : modules[place].reads) {
      RC_ASSERT(blackboard.get(Key<int>{read.resource}).value_or(-1) ==
                sourceOf(modules, self, read));
    }
    for (const Name key : modules[place].writes) {
      blackboard.set(Key<int>{key}, self);
      RC_ASSERT(blackboard.expect(Key<int>{key}) == self);
    }
  }
}

TEST(ModuleOrder, RandomModulesRunAfterTheirSourcesAndSeeThem) {
  int cycles = 0;
  int reordered = 0;
  EXPECT_TRUE(test::holdsFor(5000, [&] {
    const Modules modules = randomModules();
    const auto expected = naiveOrder(modules);
    if (const ErrorCode* code = std::get_if<ErrorCode>(&expected)) {
      cycles += *code == Cycle ? 1 : 0;
      RC_ASSERT(static_cast<bool>(fails(*code, [&] { orderOf(modules); })));
      return;
    }
    const Order order = orderOf(modules);
    RC_ASSERT(order == std::get<Order>(expected));
    reordered += std::ranges::is_sorted(order) ? 0 : 1;
    checkVisibility(modules, order);
  }));
  EXPECT_GT(std::min(cycles, reordered), 100);
}

TEST(ModuleOrder, RefusalsNameTheModulesAndTheKey) {
  const ModuleDesc light{.type = "Light", .creates = {color}};
  const ModuleDesc tint{.type = "Tint", .reads = {{color}}, .writes = {color}};
  const ModuleDesc red{.type = "Red", .writes = {color}};
  const ModuleDesc tail{.type = "Tail", .reads = {{color}}, .creates = {picture}};
  const ModuleDesc greedy{
      .type = "Greedy", .reads = {{color, Read::Version::Final}}, .writes = {color}};
  EXPECT_TRUE(fails(MissingWriter, [&] { orderOf({tail}); }, {"'Tail'", "'color'", "optional"}));
  EXPECT_TRUE(fails(MissingWriter, [&] { orderOf({tail, light}); }, {"insert it after 'Light'"}));
  EXPECT_TRUE(
      fails(Cycle, [&] { orderOf({light, greedy, tint}); }, {"'Greedy'", "'Tint'", "'color'"}));
  EXPECT_TRUE(
      fails(ConflictingWriters, [&] { orderOf({red, light, tail}); }, {"'Red'", "after 'Light'"}));
  EXPECT_TRUE(fails(ConflictingWriters, [&] { orderOf({light, tail, tint}); },
                    {"'Tint'", "before 'Tail'"}));
}

TEST(ModuleOrder, ARequirementNeedsAWriterEvenIfItsReadIsOptional) {
  const ModuleDesc user{.type = "User", .reads = {{.resource = depth, .optional = true}}};
  const std::array<Name, 1> required{depth};
  EXPECT_EQ(orderOf({user}), Order{0});
  EXPECT_TRUE(fails(MissingWriter,
                    [&] { orderModules(std::array{ModuleUse{&user, required}}, picture); },
                    {"'depth'"}));
}

TEST(ModuleOrder, AnUnreadWriteIsFineBesideOneThatIsRead) {
  EXPECT_EQ(orderOf({{.type = "Light", .creates = {color, depth}},
                     {.type = "Sky", .reads = {{color}, {depth}}, .writes = {color}},
                     {.type = "Glass", .reads = {{color}, {depth}}, .writes = {color, depth}},
                     {.type = "Tail", .reads = {{color}}, .creates = {picture}}}),
            (Order{0, 1, 2, 3}));
}

TEST(Blackboard, KeysAreTypedAndMayBeAnyonesOwn) {
  constexpr Key<std::string> title{"title"};
  Blackboard blackboard;
  EXPECT_FALSE(blackboard.has(title));
  EXPECT_TRUE(fails(MissingWriter, [&] { static_cast<void>(blackboard.expect(title)); },
                    {"'title'", "reads"}));
  blackboard.set(title, "Weft");
  EXPECT_EQ(blackboard.get(title), "Weft");
  EXPECT_TRUE(fails(InvalidArgument, [&] { blackboard.set(Key<int>{"title"}, 1); }, {"'title'"}));
  blackboard.clear();
  EXPECT_EQ(blackboard.get(title), std::nullopt);
}

}  // namespace
}  // namespace weft
