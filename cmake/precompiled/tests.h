#include "mirlib.h"
#include "tests/support/Catch.h"
#include <nlohmann/json.hpp>
