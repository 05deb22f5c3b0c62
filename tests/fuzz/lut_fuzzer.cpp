#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <weft/core/lut.hpp>

#include "fuzzer.hpp"

namespace weft::fuzz {
namespace {

void checkTable(const LutTable& table, std::size_t rows) {
  check(table.size >= 2 && table.values.size() == rows, "a table has a value for each sample");
  check(glm::all(glm::lessThan(table.domainMin, table.domainMax)), "a domain is not empty");
  for (const vec3& value : table.values) {
    check(!glm::any(glm::isnan(value)) && !glm::any(glm::isinf(value)), "values are finite");
  }
}

void parse(std::string_view text) {
  try {
    const Lut lut = parseLut(text, "input.cube");
    check(lut.curves || lut.cube, "a file holds a table");
    if (const auto& curves = lut.curves) checkTable(*curves, curves->size);
    if (const auto& cube = lut.cube) checkTable(*cube, cube->size * cube->size * cube->size);
  } catch (const Error& error) {
    check(error.context().file == "input.cube" && error.context().line > 0, "errors give a line");
  }
}

}  // namespace
}  // namespace weft::fuzz

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  weft::fuzz::parse({data, size});
  return 0;
}
