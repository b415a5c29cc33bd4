#include "selectors/sandbox/RemoteUnwinder.h"
#include <dlfcn.h>
#include <elfutils/libdwfl.h>

namespace mirls {

namespace {

struct LibdwFunctions {
  void *Library = dlopen("libdw.so.1", RTLD_NOW);

  // NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming)
#define MIRLS_LIBDW_FUNCTION(Name)                                             \
  decltype(&::Name) Name =                                                     \
      Library ? reinterpret_cast<decltype(&::Name)>(dlsym(Library, #Name))     \
              : nullptr
  MIRLS_LIBDW_FUNCTION(dwfl_begin);
  MIRLS_LIBDW_FUNCTION(dwfl_end);
  MIRLS_LIBDW_FUNCTION(dwfl_frame_pc);
  MIRLS_LIBDW_FUNCTION(dwfl_getmodules);
  MIRLS_LIBDW_FUNCTION(dwfl_getthread_frames);
  MIRLS_LIBDW_FUNCTION(dwfl_linux_proc_attach);
  MIRLS_LIBDW_FUNCTION(dwfl_linux_proc_find_elf);
  MIRLS_LIBDW_FUNCTION(dwfl_linux_proc_report);
  MIRLS_LIBDW_FUNCTION(dwfl_module_getelf);
  MIRLS_LIBDW_FUNCTION(dwfl_module_info);
  MIRLS_LIBDW_FUNCTION(dwfl_report_end);
#undef MIRLS_LIBDW_FUNCTION
  // NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming)

  /// The standard search for separate debug files may query a server.
  const Dwfl_Callbacks Callbacks = {dwfl_linux_proc_find_elf,
                                    [](Dwfl_Module *, void **, const char *,
                                       Dwarf_Addr, const char *, const char *,
                                       GElf_Word, char **) { return -1; }};
};

} // namespace

static const LibdwFunctions &getLibdw() {
  static const LibdwFunctions Functions;
  return Functions;
}

static int appendModuleMapping(Dwfl_Module *Module, void **, const char *Path,
                               Dwarf_Addr, void *Mappings) {
  ModuleMapping Mapping;
  getLibdw().dwfl_module_info(Module, nullptr, &Mapping.Begin, &Mapping.End,
                              nullptr, nullptr, nullptr, nullptr);
  if (StringRef(Path).starts_with("/") &&
      getLibdw().dwfl_module_getelf(Module, &Mapping.LoadBias)) {
    Mapping.ModuleId = registerModule(Path);
    static_cast<std::vector<ModuleMapping> *>(Mappings)->push_back(Mapping);
  }
  return DWARF_CB_OK;
}

std::expected<RemoteUnwinder, std::string> RemoteUnwinder::attachTo(pid_t Pid) {
  const LibdwFunctions &Libdw = getLibdw();
  if (!Libdw.Library)
    return std::unexpected("libdw.so.1 (elfutils) is not installed");
  RemoteUnwinder Unwinder;
  Unwinder.Pid = Pid;
  Unwinder.Session.reset(Libdw.dwfl_begin(&Libdw.Callbacks), Libdw.dwfl_end);
  Dwfl *Session = Unwinder.Session.get();
  if (!Session || Libdw.dwfl_linux_proc_report(Session, Pid) != 0 ||
      Libdw.dwfl_report_end(Session, nullptr, nullptr) != 0 ||
      Libdw.dwfl_linux_proc_attach(Session, Pid,
                                   /*assume_ptrace_stopped=*/true) != 0)
    return std::unexpected("libdw cannot read the process's memory map");
  Libdw.dwfl_getmodules(Session, appendModuleMapping, &Unwinder.Mappings, 0);
  return Unwinder;
}

std::vector<CodeAddress>
RemoteUnwinder::unwindCallers(uint32_t MaxDepth) const {
  std::vector<CodeAddress> CallSites;
  auto AddFrame = [&](Dwfl_Frame *Frame) -> int {
    Dwarf_Addr Address = 0;
    if (!getLibdw().dwfl_frame_pc(Frame, &Address, nullptr))
      return DWARF_CB_ABORT;
    // The address before a return address is inside the call instruction.
    CallSites.push_back(getCodeAddress(Mappings, Address - 1));
    return CallSites.size() > MaxDepth ? DWARF_CB_ABORT : DWARF_CB_OK;
  };
  getLibdw().dwfl_getthread_frames(
      Session.get(), Pid,
      [](Dwfl_Frame *Frame, void *Callback) {
        return (*static_cast<decltype(AddFrame) *>(Callback))(Frame);
      },
      &AddFrame);
  if (!CallSites.empty())
    CallSites.erase(CallSites.begin());
  return CallSites;
}

} // namespace mirls
