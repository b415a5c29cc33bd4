#include "selectors/embedded/codegen/Flags.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/support/CacheKey.h"
#include "selectors/embedded/LLVMCompat.h"

using namespace llvm;

namespace mirls {

LlcOptions &getLlcOptions() {
  static LlcOptions Options;
  return Options;
}

std::vector<std::string> LlcOptions::getRunPasses() const {
  std::vector<std::string> Names;
  copy_if(RunPassArguments, std::back_inserter(Names),
          [](StringRef Name) { return !Name.empty(); });
  return Names;
}

uint64_t getLoadSharingKey(const LlcFlags &Flags, StringRef Text) {
  CacheKey Key("load", Flags);
  if (!Flags.getValue("mtriple").empty())
    return Key.getHash();
  constexpr StringLiteral Keyword = "triple";
  for (size_t Pos; (Pos = Text.find(Keyword)) != StringRef::npos;) {
    Text = Text.drop_front(Pos + Keyword.size()).ltrim();
    if (Text.consume_front("=") && Text.ltrim().starts_with("\""))
      Key.append(Text.ltrim().drop_front().split('"').first);
  }
  return Key.getHash();
}

/// Returns true if LLVM accepts the value; otherwise LLVM prints the reason to
/// stderr.
static bool setOption(cl::Option &Option, const LlcFlags::Flag &Flag,
                      unsigned Position) {
  const cl::ValueExpected Expected = Option.getValueExpectedFlag();
  if (Expected == (Flag.Value ? cl::ValueDisallowed : cl::ValueRequired))
    return !Option.error(Flag.Value ? "does not allow a value!"
                                    : "requires a value!");
  StringRef Value = Flag.Value ? StringRef(*Flag.Value) : StringRef();
  SmallVector<StringRef, 4> Items = {Value};
  if (Option.getMiscFlags() & cl::CommaSeparated) {
    Items.clear();
    Value.split(Items, ',');
  }
  return none_of(Items, [&](StringRef Item) {
    return Option.addOccurrence(Position, Flag.Name, Item);
  });
}

// cl::ParseCommandLineOptions would not report which flags it did not accept.
static IgnoredFlags setOptions(const LlcFlags &Flags) {
  IgnoredFlags Ignored;
  for (auto [Index, Flag] : enumerate(Flags.Entries)) {
    using enum compat::LibraryOptionStatus;
    if (cl::Option *Option = cl::getRegisteredOptions().lookup(Flag.Name)) {
      if (!setOption(*Option, Flag, Index + 1))
        Ignored.Rejected.push_back(Flag.Name);
    } else if (!isUnsupportedLlcFlag(Flag.Name)) {
      if (const auto Status = compat::setLibraryOption(Flag); Status != Applied)
        (Status == Unknown ? Ignored.Unknown : Ignored.Rejected)
            .push_back(Flag.Name);
    }
  }
  return Ignored;
}

const IgnoredFlags &applyFlags(const LlcFlags &Flags) {
  static const LlcFlags AppliedFlags = Flags;
  static const IgnoredFlags Ignored = setOptions(Flags);
  if (Flags.getHash() != AppliedFlags.getHash())
    reportFatalInternalError("jobs with different flags share a worker");
  return Ignored;
}

} // namespace mirls
