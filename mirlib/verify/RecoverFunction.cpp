#include "mirlib/source/DocumentComments.h"
#include "mirlib/support/Limits.h"
#include "mirlib/support/Search.h"
#include "mirlib/verify/CascadeFilter.h"
#include "mirlib/verify/ErrorLocation.h"
#include "mirlib/verify/HexImmediates.h"
#include "mirlib/verify/Recovery.h"
#include "mirlib/verify/VerifierLog.h"

namespace mirls {

/// After this many errors, loading the target's name tables finds the unknown
/// names faster than reparsing once per error.
constexpr unsigned IterationsBeforeNameScan = 4;

namespace {

class FunctionRecovery {
public:
  FunctionRecovery(const VerificationContext &VerifyCtx,
                   const Section &Function)
      : VerifyCtx(VerifyCtx), Function(Function), CurrentDoc(Function.Doc),
        IR(VerifyCtx.IR) {
    Filter.IsIRPatched = VerifyCtx.IsIRPatched;
  }

  DocumentVerification run(const LoadAttempt *FirstAttempt);

private:
  Excerpt createExcerpt(const Document &Doc) const {
    return {VerifyCtx.File, IR, Excerpt::InputFunction{&Function, &Doc},
            Excerpt::VerifyAfterParsing};
  }
  void reportError(LlvmError Error);
  void queuePatch(const LlvmError &Error);
  bool reloadFunction();
  bool processAttempt(const LoadAttempt &LastAttempt);
  void handleParserError(const LoadAttempt &LastAttempt,
                         const ParserError &Error);
  void handleFailure(const JobFailure &Cause);
  StringRef findFailureTrigger(const JobFailure &Cause) const;
  void reportUnknownNames();
  void reportHexImmediates();
  void addStubDefinitionToIR();

  const VerificationContext &VerifyCtx;
  const Section &Function;
  std::shared_ptr<const Document> CurrentDoc, ExtendedIR;
  const Document *IR;
  std::vector<Patch> PendingPatches;
  bool HasIRChanged = false;
  CascadeFilter Filter;
  std::vector<LlvmError> Errors;
};

} // namespace

void FunctionRecovery::reportError(LlvmError Error) {
  if (!Filter.isCascadingError(*CurrentDoc, Error))
    Errors.push_back(std::move(Error));
}

void FunctionRecovery::queuePatch(const LlvmError &Error) {
  const Position Pos = Error.Loc.Begin;
  if (std::optional<Patch> NewPatch =
          createFunctionPatch(*CurrentDoc, CurrentDoc->getCursor(Pos),
                              Filter.PatchedLines.contains(Pos.Line)))
    PendingPatches.push_back(std::move(*NewPatch));
}

/// Adds a stub definition of the function to the IR, so that its body can be
/// verified.
void FunctionRecovery::addStubDefinitionToIR() {
  StringRef Text = IR->getYaml().RawValue;
  if (!IR->getYaml().DedentedText.empty() || Text.trim().empty())
    return;
  StringRef FirstLine = getEnclosingLine(Text, Text.ltrim().begin());
  SymbolName Global = {SymbolKind::Global, CurrentDoc->getName(), {}};
  std::string Definition =
      formatv("\n{0}define void {1}() {{ unreachable }",
              FirstLine.take_while(isBlank), Global.getSpelling());
  ExtendedIR = applyPatches(*IR, {{Text.substr(Text.size()), Definition}});
  IR = ExtendedIR.get();
  Filter.IsIRPatched = true;
  HasIRChanged = true;
}

void FunctionRecovery::handleParserError(const LoadAttempt &LastAttempt,
                                         const ParserError &Error) {
  StringRef Message = Error.Message;
  if (Error.Line) {
    Excerpt::SourceLocation ErrorOrigin =
        LastAttempt.Input.getSourceLocation({*Error.Line, Error.Column});
    if (ErrorOrigin.InputIndex == LastAttempt.FunctionIndex) {
      LlvmError LocatedError =
          locateParserError(*CurrentDoc, ErrorOrigin.Loc, Message);
      queuePatch(LocatedError);
      Filter.recordOmission(*CurrentDoc, LocatedError);
      return reportError(std::move(LocatedError));
    }
  }

  LlvmError LocatedError = locateErrorByMessage(*CurrentDoc, Message);
  const Occurrence *Occ = CurrentDoc->getIndex().findOccurrenceAt(
      CurrentDoc->getCursor(LocatedError.Loc.Begin));
  if (Message.contains("isn't defined in the provided LLVM IR") &&
      !ExtendedIR) {
    // Do not report the error if a patch removed the definition from the IR.
    const Section &IRSection = *VerifyCtx.File.getIRSection();
    const Symbol *Global = IRSection->getIndex().findSymbol(
        {SymbolKind::Global, CurrentDoc->getName(), {}});
    if (!Global || !Global->getFirstDef())
      Errors.push_back(std::move(LocatedError));
    return addStubDefinitionToIR();
  }
  if (Message.contains("explicit property")) {
    for (StringRef Key : {"isSSA", "noPhis", "noVRegs", "hasFakeUses"})
      if (const YamlNode *PropertyEntry = CurrentDoc->getYaml().findChild(Key))
        PendingPatches.push_back({PropertyEntry->Text, ""});
  } else if (Occ && CurrentDoc->getIndex().getSymbol(*Occ).isLocal()) {
    for (const Occurrence *O :
         CurrentDoc->getIndex().getSymbol(*Occ).Occurrences)
      queuePatch({.Loc = CurrentDoc->getRange(O->Text)});
  } else {
    queuePatch(LocatedError);
  }
  reportError(std::move(LocatedError));
}

/// Returns the instruction, or else the YAML key or block list, whose removal
/// prevents the crash or timeout \p Cause.
StringRef FunctionRecovery::findFailureTrigger(const JobFailure &Cause) const {
  auto FailsWithPatches = [&](std::vector<Patch> Patches) {
    if (VerifyCtx.isInterrupted())
      return false;
    LoadJob Job = createExcerpt(*applyPatches(*CurrentDoc, std::move(Patches)))
                      .createLoadJob(VerifyCtx.Flags);
    Job.CheckEncodings = true;
    if (Cause.Kind == JobFailure::Timeout)
      Job.Timeout /= 5;
    return VerifyCtx.runLoadJob(Job).Failure.has_value();
  };

  ArrayRef<Instruction> Instrs = CurrentDoc->getBody().Instructions;
  for (bool KeepDefs : {true, false}) {
    auto FailsWithPrefix = [&](size_t InstrCount) {
      std::vector<Patch> Patches;
      for (const Instruction &I : Instrs.drop_front(InstrCount))
        Patches.push_back(createImplicitDefPatch(I, KeepDefs));
      return FailsWithPatches(std::move(Patches));
    };
    if (Instrs.empty() || FailsWithPrefix(0))
      continue;
    return llvm::partition_point(Instrs.drop_back(),
                                 [&](const Instruction &I) {
                                   return !FailsWithPrefix(&I - Instrs.data() +
                                                           1);
                                 })
        ->Text;
  }

  std::vector<StringRef> Candidates;
  for (const YamlNode &Entry : CurrentDoc->getYaml().Children)
    if (Entry.Key != "name" && Entry.Key != "body")
      Candidates.push_back(Entry.Text);
  for (const Block &B : CurrentDoc->getBody().Blocks)
    llvm::append_range(Candidates,
                       llvm::concat<const StringRef>(B.Successors, B.LiveIns));
  for (StringRef Candidate :
       ArrayRef(Candidates)
           .take_front(Cause.Kind == JobFailure::Timeout ? 0 : 64))
    if (!FailsWithPatches({{Candidate, ""}}))
      return getEnclosingLine(CurrentDoc->getText(), Candidate.begin()).trim();
  return {};
}

void FunctionRecovery::handleFailure(const JobFailure &Cause) {
  StringRef TriggerText = findFailureTrigger(Cause);
  LlvmError Error = createErrorAtName(*CurrentDoc, Cause.formatMessage());
  Error.Source = LlvmError::CrashOrTimeout;
  if (!TriggerText.empty()) {
    Error.Loc = CurrentDoc->getRange(TriggerText);
    Error.Message += " on this line";
    const Instruction *I =
        findNodeAt(CurrentDoc->getBody().Instructions, TriggerText.begin());
    queuePatch(
        {.Loc = CurrentDoc->getRange(I ? I->Text.take_back() : TriggerText)});
  }
  // The verifier often crashes on the error that it has just reported, so
  // report only one error for the line.
  if (llvm::none_of(Errors, [&](const LlvmError &ExistingError) {
        return ExistingError.Loc.Begin.Line == Error.Loc.Begin.Line;
      }))
    reportError(std::move(Error));
}

void FunctionRecovery::reportUnknownNames() {
  Backend &LLVM = *VerifyCtx.Ctx.LLVM;
  if (!LLVM.hasExactTables())
    return;
  auto Opcodes = LLVM.getNames(NameKind::Opcode, VerifyCtx.Triple);
  auto Registers = LLVM.getNames(NameKind::PhysicalRegister, VerifyCtx.Triple);
  if (Opcodes->empty() || Registers->empty())
    return;
  for (const Symbol &S : CurrentDoc->getIndex().getSymbols()) {
    const bool IsOpcode = S.Kind == SymbolKind::Opcode;
    if ((!IsOpcode && S.Kind != SymbolKind::PhysicalRegister) ||
        llvm::binary_search(IsOpcode ? *Opcodes : *Registers, S.Name))
      continue;
    for (const Occurrence *O : S.Occurrences) {
      if (!O->isInInstruction())
        continue;
      LlvmError Error{LlvmError::Parser, CurrentDoc->getRange(O->Text),
                      formatv("unknown {0} name '{1}'",
                              IsOpcode ? "machine instruction" : "register",
                              S.Name)};
      queuePatch(Error);
      reportError(std::move(Error));
    }
  }
}

void FunctionRecovery::reportHexImmediates() {
  for (const Instruction &I : CurrentDoc->getBody().Instructions)
    for (const Operand &Op : I.getArguments())
      if (const StringRef Number = findHexImmediate(I, Op); !Number.empty()) {
        LlvmError Error{LlvmError::Parser, CurrentDoc->getRange(Number),
                        "expected an integer literal"};
        queuePatch(Error);
        reportError(std::move(Error));
      }
}

bool FunctionRecovery::reloadFunction() {
  const Excerpt Input = createExcerpt(*CurrentDoc);
  return processAttempt(
      {Input, 0, VerifyCtx.runLoadJob(Input.createLoadJob(VerifyCtx.Flags))});
}

/// Reports the errors of \p LastAttempt. Returns true if another attempt may
/// find more errors.
bool FunctionRecovery::processAttempt(const LoadAttempt &LastAttempt) {
  const LoadResult &Result = LastAttempt.Result;
  for (LlvmError &Error :
       VerifierLog(Result.VerifierLog).getErrors(*CurrentDoc))
    reportError(std::move(Error));
  for (const ParserError &Error : Result.Errors) {
    handleParserError(LastAttempt, Error);
    // The YAML scanner's errors after the first one are cascading errors.
    if (Error.Line)
      break;
  }
  if (Result.Failure &&
      !StringRef(Result.Failure->Message).contains("machine code error"))
    handleFailure(*Result.Failure);
  return !PendingPatches.empty() || HasIRChanged;
}

DocumentVerification FunctionRecovery::run(const LoadAttempt *FirstAttempt) {
  for (StringRef Comment : findUnclosedComments(*CurrentDoc)) {
    reportError({LlvmError::Parser, CurrentDoc->getRange(Comment),
                 "unterminated comment: the missing '*/' makes llc hang"});
    PendingPatches.push_back({Comment, ""});
  }
  if (!PendingPatches.empty())
    CurrentDoc = applyPatches(*CurrentDoc, std::exchange(PendingPatches, {}));
  bool ShouldContinue =
      FirstAttempt ? processAttempt(*FirstAttempt) : reloadFunction();
  for (unsigned Iteration = 1; ShouldContinue && !VerifyCtx.isInterrupted();
       ++Iteration) {
    if (Iteration == limits::MaxReparsesPerFunction) {
      Errors.push_back(createErrorAtName(
          *Function.Doc,
          formatv("too many errors in '{0}'; further errors are not reported "
                  "after {1} parses",
                  Function->getName(), limits::MaxReparsesPerFunction)));
      Errors.back().Source = LlvmError::ErrorLimit;
      break;
    }
    if (Iteration == IterationsBeforeNameScan)
      reportUnknownNames();
    if (Iteration == IterationsBeforeNameScan + 1)
      reportHexImmediates();
    for (const Patch &P : PendingPatches)
      Filter.recordPatch(*CurrentDoc, P);
    std::shared_ptr<const Document> PatchedDoc =
        applyPatches(*CurrentDoc, std::exchange(PendingPatches, {}));
    if (!std::exchange(HasIRChanged, false) &&
        PatchedDoc->getText() == CurrentDoc->getText())
      break;
    CurrentDoc = std::move(PatchedDoc);
    ShouldContinue = reloadFunction();
  }
  sortErrors(Errors);
  return {std::move(Errors), {}};
}

DocumentVerification
verifyFunctionWithRecovery(const VerificationContext &VerifyCtx,
                           const Section &Function,
                           const LoadAttempt *FirstAttempt) {
  return FunctionRecovery(VerifyCtx, Function).run(FirstAttempt);
}

} // namespace mirls
