#include "selectors/sandbox/SharedFlags.h"
#include <sys/mman.h>

namespace mirls {

SharedFlags::SharedFlags() {
  constexpr size_t FlagCount = 4096;
  void *Page = mmap(nullptr, FlagCount, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page != MAP_FAILED)
    Flags = {static_cast<std::atomic<unsigned char> *>(Page), FlagCount};
}

} // namespace mirls
