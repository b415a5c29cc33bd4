#include "mirlib/backend/LlcFlagClasses.h"

namespace mirls {

namespace {
struct LlcFlagClassEntry {
  LlcFlagClass Class;
  std::initializer_list<StringRef> Names;
};
} // namespace

constexpr LlcFlagClassEntry LlcFlagClassTable[] = {
    {LlcFlagClass::SelectsPasses,
     {"run-pass", "passes", "enable-new-pm", "start-before", "start-after",
      "stop-before", "stop-after"}},
    {LlcFlagClass::SelectsFirstPass,
     {"start-before", "start-after", "run-pass", "passes"}},
    {LlcFlagClass::TakesPassNames,
     {"run-pass", "start-before", "start-after", "stop-before", "stop-after",
      "print-before", "print-after"}},
    {LlcFlagClass::SelectsArchitecture, {"mtriple", "march"}},
    {LlcFlagClass::SelectsArchitectureOrCPU, {"mtriple", "march", "mcpu"}},
    {LlcFlagClass::DescribesTarget, {"mtriple", "march", "mcpu", "mattr", "O"}},
    {LlcFlagClass::IrrelevantToLoading,
     {"x", "filetype", "simplify-mir", "verify-machineinstrs", "verify-each",
      "global-isel-abort", "debug", "debug-only", "stats",
      "debugify-and-strip-all-safe", "regbankselect-fast",
      "regbankselect-greedy"}},
    {LlcFlagClass::IrrelevantToTracing,
     {"debug", "pass-remarks*", "print-*", "debug-only*", "debug-pass*",
      "stats*", "filetype*", "fast-isel-abort*", "run-pass*", "asm-show*",
      "enable-new-pm*", "show-mc-*"}},
    {LlcFlagClass::MIRInputOutput,
     {"x", "verify-machineinstrs", "simplify-mir"}},
    // Debugify would replace the tags, and is meant to change no code.
    {LlcFlagClass::DisruptsExternalTrace,
     {"verify-machineinstrs", "mir-debug-loc", "simplify-mir",
      "debugify-and-strip-all-safe", "debugify-check-and-strip-all-safe"}},
    {LlcFlagClass::RemarksFile,
     {"pass-remarks-output", "pass-remarks-filter", "pass-remarks-format",
      "pass-remarks-with-hotness", "pass-remarks-hotness-threshold"}},
    {LlcFlagClass::LoadsPlugin, {"load", "load-pass-plugin"}},
    {LlcFlagClass::UnsupportedWhenEmbedded,
     {"I", "compile-twice", "time-compilations", "split-dwarf-output",
      "time-trace", "time-trace-file", "time-trace-granularity", "pgo-kind",
      "regalloc-npm", "save-stats", "print-mir2vec", "print-mir2vec-vocab"}},
    // Polly, LTO, the interpreter and the profile writers.
    {LlcFlagClass::UnlinkedLibrary,
     {"polly*", "lto-*", "cs-profile-generate", "cs-profile-path",
      "ctx-prof-include-empty", "disable-polly-legality", "dump-thin-cg-sccs",
      "enable-lto-internalization", "enable-polly-aligned",
      "extbinary-write-vtable-type-prof", "interpreter-print-volatile",
      "only-simple-regions", "thinlto-assume-merged", "threads", "use-undef"}},
    {LlcFlagClass::RequiresAssertions, {"debug", "debug-only"}},
    {LlcFlagClass::ConsumesNextArgument,
     {"o", "mattr", "pass-remarks-output", "info-output-file"}}};

ArrayRef<StringRef> getLlcFlagNames(LlcFlagClass Class) {
  for (const LlcFlagClassEntry &Entry : LlcFlagClassTable)
    if (Entry.Class == Class)
      return {Entry.Names.begin(), Entry.Names.end()};
  llvm_unreachable("LlcFlagClassTable has no entry for Class");
}

bool isLlcFlagInClass(StringRef Name, LlcFlagClass Class) {
  return llvm::any_of(getLlcFlagNames(Class), [&](StringRef Pattern) {
    return Pattern.consume_back("*") ? Name.starts_with(Pattern)
                                     : Name == Pattern;
  });
}

void eraseLlcFlags(LlcFlags &Flags, LlcFlagClass Class) {
  llvm::erase_if(Flags.Entries, [&](const LlcFlags::Flag &Flag) {
    return isLlcFlagInClass(Flag.Name, Class);
  });
}

bool isUnsupportedLlcFlag(StringRef Name) {
  return isLlcFlagInClass(Name, LlcFlagClass::LoadsPlugin) ||
         isLlcFlagInClass(Name, LlcFlagClass::RemarksFile) ||
         isLlcFlagInClass(Name, LlcFlagClass::UnsupportedWhenEmbedded) ||
         isLlcFlagInClass(Name, LlcFlagClass::UnlinkedLibrary);
}

std::string formatInvalidValueError(StringRef Name) {
  return "'-" + Name.str() + "' has an invalid value";
}

} // namespace mirls
