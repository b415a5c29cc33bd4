#include "mirlib.h"
#include "llvm/Support/CommandLine.h"
#include <nlohmann/json.hpp>
