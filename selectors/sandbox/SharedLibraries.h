#pragma once

#include <string>
#include <vector>

namespace mirls {

/// Returns the dynamic loader of the executable \p Program and the libraries
/// that it finds, as ldd does. \p Program must not be a script.
std::vector<std::string> listSharedLibraries(const std::string &Program);

} // namespace mirls
