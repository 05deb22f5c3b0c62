#include <algorithm>
#include <set>
#include <utility>
#include <weft/gpu/reflection.hpp>

#include "wgsl_types.hpp"

namespace weft::wgsl {
namespace {

struct Variable {
  std::vector<Attribute> attributes;
  Tokens head;  ///< `var`, and its address space if it has one.
  std::string_view name;
  Tokens type;
};

struct Function {
  std::vector<Attribute> attributes;
  Tokens parameters;
  Tokens body;
};

struct Declarations {
  Types types;
  std::vector<Variable> variables;
  std::map<std::string_view, Function> functions;
  std::vector<std::string> names;
};

void takeDeclaration(Cursor& cursor, Declarations& found) {
  std::vector<Attribute> attributes = takeAttributes(cursor);
  const Tokens start = cursor.rest();
  const std::string_view keyword = cursor.take();
  if (keyword == ";") return;
  if (keyword == "var" && cursor.skip("<")) cursor.until(">");
  const Tokens head = start.first(start.size() - cursor.rest().size());
  const std::string_view name = isWord(cursor.peek()) ? cursor.take() : "";
  found.names.emplace_back(name);

  if (keyword == "struct") {
    cursor.skip("{");
    found.types.structs[name] = cursor.until("}");
  } else if (keyword == "fn") {
    cursor.skip("(");
    const Tokens parameters = cursor.until(")");
    cursor.until("{");
    found.functions[name] = {std::move(attributes), parameters, cursor.until("}")};
  } else {
    Cursor rest(cursor.until(";"));
    rest.skip(":");
    const Tokens type = rest.until("=");
    if (keyword == "var") found.variables.push_back({std::move(attributes), head, name, type});
    if (keyword == "alias") found.types.aliases[name] = rest.rest();
    if (keyword == "const" || keyword == "override") found.types.constants[name] = rest.rest();
  }
}

std::optional<Resource> resourceOf(const Variable& variable, const Types& types,
                                   std::string_view text, std::size_t& steps) {
  const Tokens type = types.resolve(variable.type);
  if (type.empty()) return std::nullopt;
  Resource resource{
      .name = std::string(variable.name),
      .type = std::string(type.front()),
      .position = static_cast<std::size_t>(variable.head.front().data() - text.data())};
  const auto says = [&](std::string_view word) {
    return std::ranges::count(variable.head, word) != 0;
  };
  if (says("uniform") || says("storage")) {
    resource.kind = says("uniform") ? ResourceKind::Uniform : ResourceKind::Storage;
    resource.writable = says("read_write");
    resource.fields = types.fieldsOf(type, steps);
  } else if (resource.type.starts_with("texture_")) {
    const bool storage = resource.type.starts_with("texture_storage");
    resource.kind = storage ? ResourceKind::StorageTexture : ResourceKind::Texture;
    for (const Tokens argument : argumentsOf(type)) {
      resource.arguments.emplace_back(Cursor(types.resolve(argument)).peek());
    }
  } else if (resource.type == "sampler" || resource.type == "sampler_comparison") {
    resource.kind = ResourceKind::Sampler;
  } else {
    return std::nullopt;
  }
  for (const Attribute& attribute : variable.attributes) {
    const std::uint32_t number = types.integer(attribute.arguments).value_or(0);
    if (attribute.name == "group") resource.group = number;
    if (attribute.name == "binding") resource.binding = number;
  }
  return resource;
}

/// The parameters and locals that are in scope at some point of a function.
class Locals {
 public:
  void declare(std::string_view name) { blocks_.back().names.push_back(*names_.insert(name)); }
  [[nodiscard]] bool has(std::string_view name) const { return names_.contains(name); }

  /// A `for` opens a block for its counter, which closes with its body.
  void open(bool isFor) { blocks_.push_back({.isFor = isFor}); }
  void close() {
    if (blocks_.size() == 1) return;
    do {
      for (const std::string_view name : blocks_.back().names) names_.erase(names_.find(name));
      blocks_.pop_back();
    } while (blocks_.back().isFor);
  }

 private:
  struct Block {
    std::vector<std::string_view> names;
    bool isFor = false;
  };
  std::multiset<std::string_view> names_;
  std::vector<Block> blocks_{1};
};

/// The module-scope names that a function uses: not members, and not its own parameters or locals.
std::vector<std::string_view> globalsUsedBy(const Function& function) {
  Locals locals;
  for (Cursor parameters(function.parameters); !parameters.done(); parameters.until(",", true)) {
    takeAttributes(parameters);
    locals.declare(parameters.take());
  }
  std::vector<std::string_view> used;
  std::string_view declaring;  // A local is in scope only after its own statement.
  std::string_view previous;
  for (Cursor body(function.body); !body.done();) {
    const std::string_view token = body.take();
    if (token == "let" || token == "var" || token == "const") {
      if (body.skip("<")) body.until(">");
      declaring = body.take();
    } else if (token == ";" && !declaring.empty()) {
      locals.declare(std::exchange(declaring, {}));
    } else if (token == "{" || token == "for") {
      locals.open(token == "for");
    } else if (token == "}") {
      locals.close();
    } else if (isWord(token) && previous != "." && !locals.has(token)) {
      used.push_back(token);
    }
    previous = token;
  }
  return used;
}

std::set<std::string_view> reachableFrom(std::string_view entry, const Declarations& found) {
  std::set<std::string_view> reached{entry};
  for (std::vector pending{entry}; !pending.empty();) {
    const auto function = found.functions.find(pending.back());
    pending.pop_back();
    if (function == found.functions.end()) continue;
    for (const std::string_view name : globalsUsedBy(function->second)) {
      if (reached.insert(name).second) pending.push_back(name);
    }
  }
  return reached;
}

std::optional<EntryPoint> entryPointOf(const Function& function, const Types& types) {
  EntryPoint entry;
  bool isEntry = false;
  for (const Attribute& attribute : function.attributes) {
    const std::string_view name = attribute.name;
    isEntry = isEntry || name == "vertex" || name == "fragment" || name == "compute";
    if (name == "vertex") entry.stage = Stage::Vertex;
    if (name == "fragment") entry.stage = Stage::Fragment;
    if (name != "workgroup_size") continue;
    Cursor sizes(attribute.arguments);
    for (int axis = 0; axis < 3 && !sizes.done(); ++axis) {
      entry.workgroupSize[axis] = types.integer(sizes.until(",")).value_or(0);
    }
  }
  return isEntry ? std::optional(entry) : std::nullopt;
}

}  // namespace

Module reflect(std::string_view text) {
  const std::vector<std::string_view> tokens = tokenize(text);
  Declarations found;
  for (Cursor cursor(tokens); !cursor.done();) takeDeclaration(cursor, found);

  Module module{.names = found.names};
  std::size_t steps = 0;
  for (const Variable& variable : found.variables) {
    if (auto resource = resourceOf(variable, found.types, text, steps))
      module.resources.push_back(std::move(*resource));
  }
  for (const auto& [name, function] : found.functions) {
    std::optional<EntryPoint> entry = entryPointOf(function, found.types);
    if (!entry) continue;
    entry->name = name;
    const std::set<std::string_view> reached = reachableFrom(name, found);
    entry->discards = reached.contains("discard");
    for (std::uint32_t index = 0; index < module.resources.size(); ++index) {
      if (reached.contains(module.resources[index].name)) entry->resources.push_back(index);
    }
    module.entryPoints.push_back(std::move(*entry));
  }
  return module;
}

}  // namespace weft::wgsl
