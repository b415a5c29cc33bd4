#include "mirlib/support/Version.h"

namespace mirls {

StringRef getVersion() { return MIRLS_VERSION; }

} // namespace mirls
