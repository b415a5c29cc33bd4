#include "selectors/sandbox/CallTracer.h"
#include "selectors/sandbox/RemoteUnwinder.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <thread>

namespace mirls {

namespace {

struct TraceeRegisters : user_regs_struct {
#if defined(__x86_64__)
  /// `int3`, which advances the program counter.
  static constexpr uint64_t TrapInstr = 0xCC, TrapMask = 0xFF, TrapAdvance = 1;
  auto &getProgramCounter() { return rip; }
  uint64_t getFirstArgument() const { return rdi; }
#else
  /// AArch64's `brk #0`.
  static constexpr uint64_t TrapInstr = 0xD4200000, TrapMask = 0xFFFFFFFF,
                            TrapAdvance = 0;
  auto &getProgramCounter() { return pc; }
  uint64_t getFirstArgument() const { return regs[0]; }
#endif

  /// \p Request is PTRACE_GETREGSET or PTRACE_SETREGSET.
  void transferRegisters(decltype(PTRACE_GETREGSET) Request, pid_t Pid) {
    iovec Buffer = {this, sizeof(*this)};
    ptrace(Request, Pid, uintptr_t(NT_PRSTATUS), &Buffer);
  }
};

/// A failed ptrace request means that the tracee was killed, which the next
/// wait reports.
class Tracee {
public:
  Tracee(CallTracer &Tracer, pid_t Pid, int StderrFD)
      : Tracer(Tracer), Pid(Pid), StderrFD(StderrFD) {}

  /// \p Status is the stop's signal, with a ptrace event above its low byte.
  void resumeAfterStop(int Status);

private:
  /// The function indexes of the breakpoints that are hit only once.
  static constexpr size_t EntryPointIndex = SIZE_MAX, StartIndex = SIZE_MAX - 1;

  struct Breakpoint {
    uint64_t OriginalBits = 0;
    size_t FunctionIndex = 0;
  };

  uint64_t replaceInstrBits(uint64_t Address, uint64_t Bits) const;
  void addBreakpoint(uint64_t Address, size_t FunctionIndex);
  void handleExec();
  uint64_t findFunction(StringRef MangledName) const;
  void handleEntryPoint();
  void handleStartFunction();
  bool handleTrap();

  CallTracer &Tracer;
  const pid_t Pid;
  const int StderrFD;
  bool HasStarted = false;
  llvm::DenseMap<uint64_t, Breakpoint> Breakpoints;
  /// The breakpoint whose original instruction is being single-stepped, or 0.
  uint64_t SteppedAddress = 0;
  std::optional<RemoteUnwinder> Unwinder;
};

} // namespace

/// Returns the bits that were replaced.
uint64_t Tracee::replaceInstrBits(uint64_t Address, uint64_t Bits) const {
  const uint64_t Word = ptrace(PTRACE_PEEKTEXT, Pid, Address, nullptr);
  ptrace(PTRACE_POKETEXT, Pid, Address,
         (Word & ~TraceeRegisters::TrapMask) | Bits);
  return Word & TraceeRegisters::TrapMask;
}

void Tracee::addBreakpoint(uint64_t Address, size_t FunctionIndex) {
  if (!Breakpoints.contains(Address))
    Breakpoints[Address] = {
        replaceInstrBits(Address, TraceeRegisters::TrapInstr), FunctionIndex};
}

/// Runs to the entry point, at which the shared libraries are loaded.
void Tracee::handleExec() {
  ptrace(PTRACE_SETOPTIONS, Pid, nullptr,
         uintptr_t(PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL));
  Breakpoints.clear();
  const auto File =
      llvm::MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/auxv");
  Elf64_auxv_t Entry;
  for (StringRef Bytes = File ? (*File)->getBuffer() : "";
       Bytes.size() >= sizeof(Entry); Bytes = Bytes.drop_front(sizeof(Entry))) {
    memcpy(&Entry, Bytes.data(), sizeof(Entry));
    if (Entry.a_type == AT_ENTRY)
      addBreakpoint(Entry.a_un.a_val, EntryPointIndex);
  }
}

/// Returns 0 if no module defines the function.
uint64_t Tracee::findFunction(StringRef MangledName) const {
  for (const ModuleMapping &Module : Unwinder->getMappings())
    if (const uint64_t Address =
            findFunctionAddress(Module.ModuleId, MangledName))
      return Address + Module.LoadBias;
  return 0;
}

void Tracee::handleEntryPoint() {
  std::expected<RemoteUnwinder, std::string> NewUnwinder =
      RemoteUnwinder::attachTo(Pid);
  if (!NewUnwinder) {
    Tracer.Error = std::move(NewUnwinder.error());
    return;
  }
  Unwinder = std::move(*NewUnwinder);
  auto IsDefined = [this](StringRef Name) { return findFunction(Name) != 0; };
  Tracer.HasFoundFunctions = IsDefined(Tracer.StartFunction) &&
                             llvm::all_of(Tracer.MangledNames, IsDefined);
  if (Tracer.HasFoundFunctions)
    addBreakpoint(findFunction(Tracer.StartFunction), StartIndex);
}

void Tracee::handleStartFunction() {
  for (auto [Index, Name] : llvm::enumerate(Tracer.MangledNames))
    addBreakpoint(findFunction(Name), Index);
  Tracer.OnStart();
}

/// Returns false if the program itself raised the SIGTRAP.
bool Tracee::handleTrap() {
  if (SteppedAddress) {
    replaceInstrBits(std::exchange(SteppedAddress, 0),
                     TraceeRegisters::TrapInstr);
    return true;
  }
  TraceeRegisters Registers{};
  Registers.transferRegisters(PTRACE_GETREGSET, Pid);
  const uint64_t Address = Registers.getProgramCounter() -=
      TraceeRegisters::TrapAdvance;
  const auto It = llvm::find_if(
      Breakpoints, [&](const auto &Entry) { return Entry.first == Address; });
  if (It == Breakpoints.end())
    return false;
  const auto [OriginalBits, FunctionIndex] = It->second;
  Registers.transferRegisters(PTRACE_SETREGSET, Pid);
  replaceInstrBits(Address, OriginalBits);
  if (FunctionIndex >= StartIndex) {
    Breakpoints.erase(It);
    FunctionIndex == StartIndex ? handleStartFunction() : handleEntryPoint();
    return true;
  }
  SteppedAddress = Address;
  struct stat Stderr = {};
  fstat(StderrFD, &Stderr);
  Tracer.OnCall({FunctionIndex, Registers.getFirstArgument(),
                 uint64_t(Stderr.st_size),
                 Unwinder->unwindCallers(Tracer.MaxStackDepth)});
  return true;
}

void Tracee::resumeAfterStop(int Status) {
  uintptr_t PendingSignal = 0;
  // Until the options are set, an exec is a plain SIGTRAP.
  if (Status >> 8 == PTRACE_EVENT_EXEC ||
      (Status == SIGTRAP && !std::exchange(HasStarted, true)))
    handleExec();
  else if (Status != SIGTRAP || !handleTrap())
    PendingSignal = Status;
  ptrace(SteppedAddress ? PTRACE_SINGLESTEP : PTRACE_CONT, Pid, nullptr,
         PendingSignal);
}

bool CallTracer::requestTracing() {
  return ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0;
}

void CallTracer::traceUntilExit(pid_t Pid, int StderrFD,
                                llvm::function_ref<void()> Supervise) {
  std::jthread Supervisor;
  try {
    Supervisor = std::jthread(Supervise);
  } catch (const std::system_error &Exception) {
    Error = Exception.what();
    kill(Pid, SIGKILL);
    return Supervise();
  }
  Tracee Child(*this, Pid, StderrFD);
  for (siginfo_t Event = {};
       llvm::sys::RetryAfterSignal(-1, waitid, P_PID, Pid, &Event,
                                   WEXITED | WNOWAIT) == 0 &&
       Event.si_code == CLD_TRAPPED;)
    Child.resumeAfterStop(Event.si_status);
}

} // namespace mirls
