#include "mirlib/test/assembly/AssemblyDialect.h"
#include "mirlib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::optional<AssemblyDialect> getAssemblyDialect(StringRef Triple) {
  using enum AssemblyDialect;
  // The first entry that is a prefix of the triple applies.
  constexpr std::pair<StringRef, AssemblyDialect> Dialects[] = {
      {"aarch64-apple-darwin", AArch64Darwin},
      {"aarch64-apple-ios", AArch64Darwin},
      {"aarch64-apple-macosx", AArch64Darwin},
      {"aarch64", AArch64},
      {"amdgcn", AMDGPU},
      {"r600", AMDGPU},
      {"arm64-apple-darwin", AArch64Darwin},
      {"arm64-apple-ios", AArch64Darwin},
      {"arm64-apple-macosx", AArch64Darwin},
      {"arm64_32", AArch64Darwin},
      {"arm64ec", AArch64},
      {"arm64e", AArch64Darwin},
      {"arm64", AArch64},
      {"armv7-apple-darwin", ARMDarwin},
      {"armv7-apple-ios", ARMDarwin},
      {"armv7k-apple-watchos", ARMDarwin},
      {"arm", ARM},
      {"thumb-macho", ARMMachO},
      {"thumbv5-macho", ARMMachO},
      {"thumbv7-apple-darwin", ARMDarwin},
      {"thumbv7-apple-ios", ARMDarwin},
      {"thumbv7k-apple-watchos", ARMDarwin},
      {"thumbv7s-apple-darwin", ThumbV7sDarwin},
      {"thumb", ARM},
      {"i386", X86},
      {"i686", X86},
      {"x86", X86},
      {"riscv32", RISCV},
      {"riscv64", RISCV}};
  for (auto [Prefix, Dialect] : Dialects)
    if (Triple.starts_with(Prefix))
      return Dialect;
  return std::nullopt;
}

using AssemblyLines = ArrayRef<StringRef>;

/// Whether \p Comment is \p Marker, possibly repeated, and then `@Name`.
static bool isNameComment(StringRef Comment, StringRef Marker, StringRef Name) {
  if (!Comment.consume_front(Marker))
    return false;
  if (Marker == "#")
    Comment = Comment.ltrim('#');
  Comment = Comment.ltrim();
  return Comment.consume_front("@") &&
         (Comment == Name || Comment == ("\"" + Name + "\"").str());
}

/// Returns the name of the function whose label is \p Line, or an empty name.
static StringRef parseFunctionLabel(StringRef Line, AssemblyDialect Dialect) {
  using enum AssemblyDialect;
  if (Line.empty() || isBlank(Line.front()) || !Line.contains(':'))
    return {};
  auto [Name, Comment] = Line.split(':');
  Comment = Comment.ltrim();
  auto GetNameIf = [&](bool IsFunction) {
    return IsFunction ? Name : StringRef();
  };
  switch (Dialect) {
  case X86:
  case RISCV: {
    auto IsFunction = [&] {
      return isNameComment(Comment, "#", Name) ||
             (Dialect == X86 &&
              Comment.ltrim('#') == (" -- Begin function " + Name).str());
    };
    return GetNameIf(IsFunction() || (Name.consume_front("_") && IsFunction()));
  }
  case AArch64: {
    const StringRef Stem = Name.drop_front(Name.starts_with("_"));
    if (!Comment.consume_back(" Function"))
      Comment.consume_back(" Tail Call");
    return GetNameIf(!Stem.empty() && llvm::isAlpha(Stem.front()) &&
                     (Comment.empty() || isNameComment(Comment, "//", Name)));
  }
  case AArch64Darwin:
    return GetNameIf(Name.consume_front("_") &&
                     isNameComment(Comment, ";", Name));
  case AMDGPU:
    return GetNameIf(
        isNameComment(Comment, ";", Name) ||
        (Name.consume_front(".L") && isNameComment(Comment, ";", Name)));
  case ARM:
    return GetNameIf(llvm::all_of(Name,
                                  [](char C) {
                                    return llvm::isAlnum(C) || C == '_' ||
                                           C == '$';
                                  }) &&
                     (Comment.empty() || isNameComment(Comment, "@", Name)));
  case ARMDarwin:
  case ARMMachO:
  case ThumbV7sDarwin:
    return GetNameIf(Name.consume_front("_") &&
                     (Comment.empty() || isNameComment(Comment, "@", Name)));
  }
  llvm_unreachable("unknown AssemblyDialect");
}

/// Removes the first of \p Lines if it starts with one of \p Prefixes, after
/// any indentation.
static bool consumeLineWithPrefix(AssemblyLines &Lines,
                                  ArrayRef<StringRef> Prefixes) {
  if (Lines.empty() || llvm::none_of(Prefixes, [&](StringRef Prefix) {
        return Lines.front().ltrim().starts_with(Prefix);
      }))
    return false;
  Lines = Lines.drop_front();
  return true;
}

static bool isBlockComment(StringRef Line) {
  return Line.starts_with("# ") || Line.starts_with("## ");
}

/// Removes the directives between the label of the function \p Name and its
/// body from \p Lines. Returns false if no body follows.
static bool consumeFunctionHeader(AssemblyLines &Lines, StringRef Name,
                                  AssemblyDialect Dialect) {
  using enum AssemblyDialect;
  auto ConsumeLocalAlias = [&] {
    const std::string Alias = (".L" + Name + "$local").str();
    consumeLineWithPrefix(Lines, {Alias + ":"});
    consumeLineWithPrefix(Lines, {".type\t" + Alias + ",@function"});
  };
  switch (Dialect) {
  case X86:
    consumeLineWithPrefix(Lines, {".Lfunc_begin", "Lfunc_begin"});
    ConsumeLocalAlias();
    while (consumeLineWithPrefix(Lines,
                                 {".cfi_startproc", ".cfi_personality",
                                  ".cfi_lsda", ".seh_proc", ".seh_handler"})) {
    }
    return !Lines.empty() && isBlockComment(Lines.front());
  case RISCV:
    ConsumeLocalAlias();
    consumeLineWithPrefix(Lines, {".Lfunc_begin", "Lfunc_begin"});
    Lines = Lines.drop_until([](StringRef Line) {
      return isBlockComment(Line) || Line.contains(':');
    });
    return !Lines.empty() && isBlockComment(Lines.front());
  case ARM:
    ConsumeLocalAlias();
    return consumeLineWithPrefix(Lines, {".fnstart"});
  case AArch64:
  case AArch64Darwin:
  case ARMMachO:
    consumeLineWithPrefix(Lines, {".cfi_startproc"});
    return true;
  case AMDGPU:
  case ARMDarwin:
  case ThumbV7sDarwin:
    return true;
  }
  llvm_unreachable("unknown AssemblyDialect");
}

/// Whether the first of \p Lines is the first line after a function's body.
static bool isFunctionEnd(AssemblyLines Lines, AssemblyDialect Dialect) {
  using enum AssemblyDialect;
  const StringRef Line = Lines.consume_front().ltrim();
  switch (Dialect) {
  case X86:
    return (Line.starts_with(".") &&
            (Line.starts_with(".cfi_endproc") || Line.starts_with(".globl") ||
             Line.starts_with(".comm") || Line.starts_with(".section") ||
             Line.starts_with(".subsection"))) ||
           Line.ltrim('#').starts_with(" -- End function") ||
           (Line.ends_with(":") && consumeLineWithPrefix(Lines, {".size"}));
  case RISCV:
  case ARM:
    return Line.starts_with(".Lfunc_end");
  case AMDGPU:
    return Line.starts_with(".Lfunc_end") || Line.starts_with(".section");
  case AArch64:
    return Line.starts_with(".Lfunc_end") ||
           Line.starts_with("// -- End function");
  case AArch64Darwin:
    return Line.starts_with("; -- End function") ||
           (Line == ".cfi_endproc" &&
            consumeLineWithPrefix(Lines, {"; -- End function"}));
  case ARMDarwin:
    return Line.starts_with("@ -- End function");
  case ARMMachO:
    return Line == ".cfi_endproc";
  case ThumbV7sDarwin:
    return Line == ".data_region";
  }
  llvm_unreachable("unknown AssemblyDialect");
}

std::vector<AssemblyFunctionBody> findFunctionBodies(StringRef Assembly,
                                                     AssemblyDialect Dialect) {
  using enum AssemblyDialect;
  std::vector<StringRef> AllLines;
  while (!Assembly.empty())
    AllLines.push_back(takeLine(Assembly));

  std::vector<AssemblyFunctionBody> Functions;
  for (AssemblyLines Remaining = AllLines; !Remaining.empty();) {
    const StringRef Name =
        parseFunctionLabel(Remaining.consume_front(), Dialect);
    AssemblyLines Body = Remaining;
    if (Name.empty() || !consumeFunctionHeader(Body, Name, Dialect))
      continue;
    for (Remaining = Body;
         !Remaining.empty() && !isFunctionEnd(Remaining, Dialect);)
      Remaining = Remaining.drop_front();
    if (Remaining.empty())
      break;
    Body = Body.drop_back(Remaining.size());
    while (llvm::is_contained({X86, RISCV, AArch64, AMDGPU}, Dialect) &&
           !Body.empty() && Body.back().trim().empty())
      Body = Body.drop_back();
    Functions.push_back({Name, Body.vec()});
  }
  return Functions;
}

} // namespace mirls
