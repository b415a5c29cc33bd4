#include "mirlib.h"
#include "llvm/Support/LSP/Transport.h"
