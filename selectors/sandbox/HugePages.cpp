#include "selectors/sandbox/HugePages.h"
#include "mirlib/support/LLVM.h"
#include "llvm/Support/MathExtras.h"
#include <bit>
#include <cstring>
#include <link.h>
#include <linux/mman.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mirls {

constexpr uintptr_t HugePageSize = 2 << 20;
/// Copying the code takes about as long as it then saves in this many forks.
constexpr unsigned MinForksForHugePages = 48;

static bool IsHugePageCodeAllowed = false;

void reserveHugePageHeap(size_t ReservedSize) {
  // The allocator must take the block from the heap, and keep it there.
  constexpr int DefaultMaxMappings = 65536;
  mallopt(M_TRIM_THRESHOLD, ReservedSize + 2 * HugePageSize);
  mallopt(M_MMAP_MAX, 0);
  // Occupies the unaligned top of the heap, which can only get small pages.
  [[maybe_unused]] static void *volatile HeapPadding;
  char *Reserved = static_cast<char *>(malloc(ReservedSize));
  mallopt(M_MMAP_MAX, DefaultMaxMappings);
  if (!Reserved)
    return;
  const size_t PaddingSize = -std::bit_cast<uintptr_t>(Reserved) % HugePageSize;
  madvise(Reserved + PaddingSize, ReservedSize - HugePageSize, MADV_HUGEPAGE);
  HeapPadding = realloc(Reserved, PaddingSize + 1);
}

void allowHugePageCode() { IsHugePageCodeAllowed = true; }

/// Returns the whole huge pages between \p Begin and \p End.
static llvm::MutableArrayRef<char> getHugePageRange(uintptr_t Begin,
                                                    uintptr_t End) {
  Begin = llvm::alignTo(Begin, HugePageSize);
  End = std::max(Begin, llvm::alignDown(End, HugePageSize));
  return {std::bit_cast<char *>(Begin), End - Begin};
}

/// Replaces \p Pages, which may contain the running code, with an equal copy.
static void replaceWithHugePages(llvm::MutableArrayRef<char> Pages,
                                 int Protection) {
  const size_t MappedSize = Pages.size() + HugePageSize;
  void *Mapping = mmap(nullptr, MappedSize, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Mapping == MAP_FAILED)
    return;
  void *Copy = std::bit_cast<void *>(
      llvm::alignTo(std::bit_cast<uintptr_t>(Mapping), HugePageSize));
  // With small pages, each fork would copy all of their page table entries.
  if (madvise(Copy, Pages.size(), MADV_HUGEPAGE) == 0 &&
      memcpy(Copy, Pages.data(), Pages.size()) &&
      madvise(Copy, Pages.size(), MADV_COLLAPSE) == 0 &&
      mprotect(Copy, Pages.size(), Protection) == 0)
    mremap(Copy, Pages.size(), Pages.size(), MREMAP_FIXED | MREMAP_MAYMOVE,
           Pages.data());
  munmap(Mapping, MappedSize);
}

static int moveCodeToHugePages(dl_phdr_info *Object, size_t, void *) {
  for (const ElfW(Phdr) &Segment :
       ArrayRef(Object->dlpi_phdr, Object->dlpi_phnum)) {
    const uintptr_t Begin = Object->dlpi_addr + Segment.p_vaddr;
    const auto Pages = getHugePageRange(Begin, Begin + Segment.p_memsz);
    if (Segment.p_type == PT_LOAD && !(Segment.p_flags & PF_W) &&
        !Pages.empty())
      replaceWithHugePages(Pages, PROT_READ |
                                      (Segment.p_flags & PF_X ? PROT_EXEC : 0));
  }
  return 0;
}

void prepareHugePagesForFork() {
  static unsigned ForkCount = 0;
  if (!IsHugePageCodeAllowed || ++ForkCount % MinForksForHugePages != 0)
    return;
  if (ForkCount == MinForksForHugePages)
    dl_iterate_phdr(moveCodeToHugePages, nullptr);
  // The heap grows with each target's name tables.
  const auto HeapEnd = std::bit_cast<uintptr_t>(sbrk(0));
  const auto Heap = getHugePageRange(HeapEnd - mallinfo2().arena, HeapEnd);
  madvise(Heap.data(), Heap.size(), MADV_COLLAPSE);
}

} // namespace mirls
