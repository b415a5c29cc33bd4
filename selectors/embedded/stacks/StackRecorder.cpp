#include "selectors/embedded/stacks/StackRecorder.h"
#include "selectors/embedded/EmbeddedBackend.h"
#include "selectors/sandbox/InstrEventTable.h"
#include "selectors/sandbox/Symbolizer.h"
#include "llvm/CodeGen/MachineFunction.h"
#include <bit>
#include <unwind.h>

using namespace llvm;

namespace mirls {

namespace {

/// A stack that was unwound before. Unwinding takes microseconds a frame, and a
/// function has far fewer distinct stacks than instructions.
struct UnwoundStack {
  /// Each return address, and the stack pointer with which its function runs.
  SmallVector<std::pair<uintptr_t, uintptr_t>, 0> Frames;
  uint32_t Id = 0;

  /// Requires that the innermost frame has the same stack pointer as before.
  bool isCurrentStack() const {
#if defined(__x86_64__)
    // A call pushes its return address just below the caller's stack pointer.
    return all_of(Frames, [](std::pair<uintptr_t, uintptr_t> Frame) {
      return std::bit_cast<const uintptr_t *>(Frame.second)[-1] == Frame.first;
    });
#else
    return false;
#endif
  }
};

struct StackRecorder {
  explicit StackRecorder(uint32_t MaxDepth) : MaxDepth(MaxDepth) {}

  UnwoundStack unwindStack(uintptr_t FirstReturnAddress);

  const uint32_t MaxDepth;
  const std::vector<ModuleMapping> Mappings = getOwnModuleMappings();
  InstrEventTable Table;
  /// The key is the innermost return address and the stack pointer.
  DenseMap<std::pair<void *, void *>, SmallVector<UnwoundStack, 1>> KnownStacks;
};

} // namespace

static StackRecorder *ActiveStackRecorder;

UnwoundStack StackRecorder::unwindStack(uintptr_t FirstReturnAddress) {
  UnwoundStack Stack;
  auto AddFrame = [&](_Unwind_Context *Context) {
    const uintptr_t Address = _Unwind_GetIP(Context);
    if (Address && (!Stack.Frames.empty() || Address == FirstReturnAddress))
      Stack.Frames.emplace_back(Address, _Unwind_GetCFA(Context));
    return Stack.Frames.size() < MaxDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(
      [](_Unwind_Context *Context, void *Callback) {
        return (*static_cast<decltype(AddFrame) *>(Callback))(Context);
      },
      &AddFrame);
  std::vector<CodeAddress> CallSites;
  // The address before a return address is inside the call instruction.
  for (uintptr_t ReturnAddress : make_first_range(Stack.Frames))
    CallSites.push_back(getCodeAddress(Mappings, ReturnAddress - 1));
  Stack.Id = Table.addStack(std::move(CallSites));
  return Stack;
}

void startRecordingStacks(uint32_t MaxDepth) {
  if (MaxDepth)
    ActiveStackRecorder = new StackRecorder(MaxDepth);
}

void recordInstrStack(const MachineInstr *MI, InstrEvent::EventKind Kind,
                      void *ReturnAddress) {
  if (!ActiveStackRecorder)
    return;
  constexpr size_t MaxCandidates = 256;
  auto &Candidates =
      ActiveStackRecorder
          ->KnownStacks[{ReturnAddress, __builtin_frame_address(0)}];
  auto *It = find_if(Candidates, std::mem_fn(&UnwoundStack::isCurrentStack));
  if (It == Candidates.end()) {
    if (Candidates.size() == MaxCandidates)
      Candidates.clear();
    It = &Candidates.emplace_back(ActiveStackRecorder->unwindStack(
        std::bit_cast<uintptr_t>(ReturnAddress)));
  }
  ActiveStackRecorder->Table.addEvent(std::bit_cast<uintptr_t>(MI), Kind,
                                      It->Id);
}

InstrEventLog takeInstrEvents(const MachineFunction &MF) {
  if (!ActiveStackRecorder)
    return {};
  std::vector<uint64_t> Addresses;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      Addresses.push_back(std::bit_cast<uintptr_t>(&MI));
  return ActiveStackRecorder->Table.takeEvents(Addresses);
}

std::string EmbeddedBackend::getStackCaptureError() {
  // The linker cannot wrap the calls inside libLLVM.so.
  if (!MIRLS_STATIC_LLVM)
    return "mirls is linked with libLLVM.so; link it with "
           "-DMIRLS_STATIC_LLVM=ON, or pass an unstripped llc to --llc";
  return hasSymbolTable(/*ModuleId=*/0)
             ? ""
             : "the mirls executable is stripped of its function names";
}

std::vector<std::vector<StackFrame>>
EmbeddedBackend::symbolizeAddresses(ArrayRef<CodeAddress> Addresses) {
  return symbolizeCodeAddresses(Addresses);
}

} // namespace mirls
