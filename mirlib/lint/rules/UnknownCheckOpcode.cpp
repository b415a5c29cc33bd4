#include "mirlib/backend/Llc.h"
#include "mirlib/lint/CheckedLanguage.h"
#include "mirlib/lint/FileContext.h"
#include "mirlib/lint/Suggestions.h"
#include "mirlib/lit/PatternWords.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/source/DocumentComments.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::rules {

namespace {
/// The words of a document's CHECK-NOT lines that are written like opcodes.
struct ForbiddenOpcodes {
  struct Entry {
    StringRef Prefix, Word, Pattern;
    OutputLanguage Language;
  };
  std::vector<Entry> Entries;
};
} // namespace

/// Whether \p Word is a part of an upper-case word that llc prints although it
/// is neither an opcode nor in the input.
static bool isOtherUpperCaseWord(StringRef Word) {
  return Word == "LLVM" ||
         StringRef("OUTLINED_FUNCTION_").contains(Word.rtrim("0123456789_"));
}

/// Returns the word of \p Check that is where MIR has the opcode, if it is not
/// in lower case or spelled like a YAML key.
static StringRef findOpcodeWord(const CheckDirective &Check) {
  const size_t Equal = Check.Pattern.find("= ");
  for (StringRef Word : getLiteralWords(Check)) {
    if (Equal != StringRef::npos &&
        Word.begin() < Check.Pattern.begin() + Equal)
      continue;
    if (llvm::none_of(Word, llvm::isUpper))
      continue;
    const StringRef Before = sliceBetween(Check.Pattern.begin(), Word.begin());
    const StringRef After = sliceBetween(Word.end(), Check.Pattern.end());
    const bool IsOpcode = llvm::any_of(Word.take_front(3), llvm::isUpper) &&
                          llvm::count_if(Word, llvm::isUpper) > 1 &&
                          !isOtherUpperCaseWord(Word) && !Word.contains('.') &&
                          !After.starts_with(":") &&
                          Before.find_first_of("\"'") == StringRef::npos &&
                          (Before.empty() || isBlank(Before.back()));
    return IsOpcode ? Word : "";
  }
  return {};
}

/// Returns the first word of \p Check if literal operands follow it. A word
/// alone may be a part of a mnemonic, or a symbol.
static StringRef findMnemonic(const CheckDirective &Check) {
  const auto [Word, Operands] = llvm::getToken(Check.Pattern);
  const bool IsMnemonic =
      Operands.contains(',') && parsePatternParts(Check).empty() &&
      llvm::isLower(Word.front()) && !Operands.ltrim().starts_with(",") &&
      !Operands.contains('=') && llvm::all_of(Word, [](char Char) {
        return llvm::isLower(Char) || llvm::isDigit(Char) || Char == '.';
      });
  return IsMnemonic ? Word : "";
}

static ForbiddenOpcodes findForbiddenOpcodes(const Document &Doc,
                                             const CheckPrefixes &Prefixes) {
  ForbiddenOpcodes Result;
  const CheckDirectives Checks = getCheckDirectives(Doc, Prefixes);
  for (const CheckDirective &Check : *Checks) {
    if (Check.Kind != CheckDirective::Not)
      continue;
    if (const StringRef Mnemonic = findMnemonic(Check); !Mnemonic.empty())
      Result.Entries.push_back(
          {Check.Prefix, Mnemonic, Check.Pattern, OutputLanguage::Assembly});
    else if (const StringRef Word = findOpcodeWord(Check); !Word.empty())
      Result.Entries.push_back(
          {Check.Prefix, Word, Check.Pattern, OutputLanguage::MIR});
  }
  return Result;
}

/// Asks the assembler, which also knows the aliases, some of them only with
/// their operands. Only some targets tell an unknown mnemonic from wrong
/// operands.
static bool isUnknownMnemonic(const FileContext &C, StringRef Triple,
                              StringRef Instruction) {
  struct MnemonicStatus {
    bool IsUnknown;
  };
  const BackendCache Cache(*C.Ctx.LLVM);
  const CacheKey Key(Triple, Instruction);
  if (const auto Status = Cache.find<MnemonicStatus>(Key))
    return Status->IsUnknown;
  LlcJob Job{.InputName = "-", .Input = "module asm \""};
  llvm::raw_string_ostream Input(Job.Input);
  llvm::printEscapedString(Instruction, Input);
  Input << "\"\n";
  Job.Flags.addFlag("mtriple", Triple.str());
  const LlcResult Result = C.Ctx.LLVM->runLlcJob(Job);
  const bool IsUnknown =
      StringRef(Result.Stderr).contains("instruction mnemonic");
  if (!Result.Failure)
    Cache.store(Key, MnemonicStatus{IsUnknown});
  return IsUnknown;
}

/// Returns the opcodes to suggest for \p Entry, or null if the output of any
/// RUN line can contain its word.
static std::shared_ptr<const NameList>
getOpcodesWithout(const FileContext &C, const ForbiddenOpcodes::Entry &Entry) {
  std::shared_ptr<const NameList> Opcodes;
  for (const FileCheckCommand &Check :
       C.File.getTestScript().FileCheckCommands) {
    if (!llvm::is_contained(Check.Prefixes.Checks, Entry.Prefix))
      continue;
    const Configuration *Config =
        llvm::find_if(C.Configs, [&](const Configuration &Candidate) {
          return Candidate.Command == Check.SourceLlc;
        });
    if (getCheckedLanguage(Check) != Entry.Language ||
        Config == C.Configs.end())
      return nullptr;
    const std::string Triple = Config->getTriple(C.File);
    if (Entry.Language == OutputLanguage::Assembly) {
      // The word alone is enough for most, and its result is shared.
      if (!isUnknownMnemonic(C, Triple, Entry.Word) ||
          !isUnknownMnemonic(C, Triple, Entry.Pattern))
        return nullptr;
      Opcodes = std::make_shared<NameList>();
      continue;
    }
    Opcodes = C.Ctx.LLVM->getNames(NameKind::Opcode, Triple);
    // FileCheck also matches a part of an opcode.
    if (Opcodes->empty() || llvm::binary_search(*Opcodes, Entry.Word) ||
        llvm::any_of(*Opcodes, [&](StringRef Opcode) {
          return Opcode.contains(Entry.Word);
        }))
      return nullptr;
  }
  return Opcodes;
}

/// Whether llc may copy \p Word from the input, as in a name or inline
/// assembly.
static bool occursOutsideComments(const SourceFile &File, StringRef Word) {
  for (const Section &S : File.getSections()) {
    const StringRef Text = S->getText();
    for (size_t Offset = Text.find(Word); Offset != StringRef::npos;
         Offset = Text.find(Word, Offset + 1))
      if (getEnclosingLine(Text, Text.begin() + Offset)
              .ltrim()
              .find_first_of("#;") != 0)
        return true;
  }
  return false;
}

static void checkUnknownCheckOpcode(FileContext &C) {
  if (C.File.getTestScript().FileCheckCommands.empty() ||
      !C.Ctx.LLVM->hasExactTables())
    return;
  const CheckPrefixes Prefixes = C.File.getTestScript().getCheckPrefixes();
  const auto Summaries = C.summarizeDocuments<ForbiddenOpcodes>(
      CacheKey(Prefixes),
      [&](const Document &Doc) { return findForbiddenOpcodes(Doc, Prefixes); });
  // The suggestions for each prefix and pattern, if its word is unknown.
  std::map<std::pair<StringRef, StringRef>,
           std::optional<std::vector<std::string>>>
      Results;
  for (auto [S, Summary] : llvm::zip_equal(C.File.getSections(), Summaries))
    for (const ForbiddenOpcodes::Entry &Entry : Summary->Entries) {
      auto [Result, IsNew] = Results.try_emplace({Entry.Prefix, Entry.Pattern});
      if (IsNew)
        if (const auto Opcodes = getOpcodesWithout(C, Entry);
            Opcodes && !occursOutsideComments(C.File, Entry.Word))
          Result->second = findClosestNames(Entry.Word, *Opcodes);
      if (Result->second)
        C.reportDiagnostic(S.getRange(Entry.Word),
                           "'" + Entry.Word +
                               "' names no opcode of the target, so this " +
                               Entry.Prefix + "-NOT cannot fail")
            .suggestReplacements(*Result->second);
    }
}

extern const Rule UnknownCheckOpcode = {
    .Name = "unknown-check-opcode",
    .Group = RuleGroup::Test,
    .Level = Severity::Warning,
    .Summary = "A `CHECK-NOT` forbids an opcode that the target does not have, "
               "so it cannot fail.",
    .Details = "It applies to `.mir` and `.ll` files. In a check of MIR, a "
               "part of an opcode's name passes. In a check of assembly, only "
               "a mnemonic with literal operands is checked, and not on ARM or "
               "AMDGPU.",
    .Example =
        "# RUN: llc -mtriple=aarch64 -run-pass=none -o - %s | FileCheck %s\n"
        "; CHECK-NOT: LDPXui\n",
    .CheckFile = checkUnknownCheckOpcode};

} // namespace mirls::rules
