#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Declares the tables of `lut.file` for lut.wgsl. They are read when the path changes, and kept in
/// the view's history.
void readLut(ModuleContext& context, PassBuilder& pass, const std::string& path);

}  // namespace weft
