#include "mirlib/ide/Explanation.h"
#include "mirlib/trace/MissingFeature.h"
#include "mirlib/verify/FileVerifier.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

std::optional<Explanation> locateInputError(const SourceFile &File,
                                            const FunctionHandle &Function,
                                            const Configuration &Config,
                                            const AnalysisContext &Ctx) {
  std::optional<Explanation> Result;
  for (const auto &[ErrorSection, Check] :
       verifyWithLLVM(File, Config, Ctx).Documents)
    if (!Check->Errors.empty() && (ErrorSection == Function.SourceSection ||
                                   ErrorSection == File.getIRSection())) {
      const LlvmError &FirstError = Check->Errors.front();
      Result = {ErrorSection->mapToFile(FirstError.Loc.Begin).Line,
                FirstError.formatMessage()};
      if (FirstError.Source == LlvmError::Verifier)
        Result->Message += ". The input is invalid, so no pass ran.";
    }
  return Result;
}

static std::string describeBanks(ArrayRef<std::string> ExpectedBanks) {
  SmallVector<std::string> Operands, Banks;
  for (auto [Index, Bank] : llvm::enumerate(ExpectedBanks))
    if (!Bank.empty()) {
      Operands.push_back(std::to_string(Index));
      Banks.push_back("`" + Bank + "`");
    }
  if (llvm::all_equal(Banks))
    Banks.resize(1);
  return formatv(" The register bank of operand{0} {1} should be {2}, as "
                 "regbankselect would assign.",
                 Operands.size() > 1 ? "s" : "", llvm::join(Operands, ", "),
                 llvm::join(Banks, ", "));
}

static std::string describeLegalizeAction(const SelectionFailure &ISelFailure) {
  const bool IsLegalizerFailure =
      StringRef(ISelFailure.Reason).contains("legalize");
  if (ISelFailure.Action.empty())
    return "";
  if (!ISelFailure.ExpectedBanks.empty())
    return describeBanks(ISelFailure.ExpectedBanks);
  if (ISelFailure.Action == "Legal")
    return " The legalizer reports the action Legal, so the target has no "
           "selection pattern for these operands.";
  if (ISelFailure.Action == "Custom")
    return " The legalizer's action is Custom: the target's legalizeCustom() "
           "handles the instruction.";
  if (ISelFailure.Action == "Unsupported" || ISelFailure.Action == "NotFound")
    return formatv(" The legalizer's action is {0}: no legalization rule "
                   "matches these types.",
                   ISelFailure.Action);
  return formatv(" The legalizer's action is {0}{1}{2}, {3}.",
                 ISelFailure.Action, ISelFailure.NewType.empty() ? "" : " to ",
                 ISelFailure.NewType,
                 IsLegalizerFailure ? "which failed for this instruction"
                                    : "so the instruction is not legal");
}

static std::string summarizeVerifierError(const TraceError &Err,
                                          StringRef Report) {
  const std::string &Pass = Err.Pass.getDisplayName();
  if (Err.IsInputInvalid)
    return formatv("the input is already invalid before '{0}': {1}", Pass,
                   Report);
  static constexpr const char *Checkpoints[] = {
      "the input of", "the function during", "the output of"};
  return formatv("the verifier rejects {0} '{1}': {2}",
                 Checkpoints[Err.Checkpoint], Pass, Report);
}

std::string summarizeTraceError(const Expansion &Exp, const TraceError &Err) {
  if (!Err.isPassError())
    return Err.Message;
  const std::string &Pass = Err.Pass.getDisplayName();
  const bool IsOutsideRunLine = Exp.Plan.isOutsideRunLine(Err.Pass);
  std::string Summary = Err.Message;
  if (Err.Kind == TraceError::VerifierFailed)
    Summary = summarizeVerifierError(Err, Err.Message);
  else if (Err.Cause && IsOutsideRunLine && !Pass.empty())
    Summary = formatv("cannot continue past '{0}': {1}", Pass,
                      Err.Cause->Message.empty() ? "it exceeds a resource limit"
                                                 : Err.Cause->Message);
  else if (!Pass.empty())
    Summary += formatv(", in the pass '{0}'", Pass);
  return Summary;
}

/// Returns sentences that describe the known cause of the pass error \p Err.
static std::string describeCause(const Expansion &Exp, const TraceError &Err) {
  const FunctionTrace &Trace = *Exp.Trace;
  std::string Text;
  if (Err.IsLocatedByBisection)
    Text += " The line was found by bisection.";
  if (Err.IsInputInvalid)
    return Text;
  if (Trace.MIRDocument && Trace.MIRDocument->getBody().Blocks.empty())
    return Text + " The machine function has no body, so the parser gave it "
                  "the properties of an allocated function.";
  // Assembler and register allocator errors describe the input, whether or not
  // the RUN line runs those passes.
  if (Err.Kind == TraceError::RecoverableError)
    return Text;
  if (Exp.Plan.isOutsideRunLine(Err.Pass))
    return Text + " No RUN line in use runs that pass, so the function may not "
                  "meet its preconditions.";
  return Text + " The input passes the verifier.";
}

bool mayNeedFeature(const TraceError &Err) {
  return (Err.Kind == TraceError::GlobalISelFailed && Err.FailingInstr &&
          Err.ISelFailure.ExpectedBanks.empty()) ||
         Err.isDAGSelectionFailure();
}

static std::optional<uint32_t> getFailingLine(const Expansion &Exp,
                                              const TraceError &Err) {
  return Err.FailingInstr.transform(
      [&](Origin InstrOrigin) { return Exp.getSourceLine(InstrOrigin); });
}

Explanation explainTraceError(const SourceFile &File, const Expansion &Exp,
                              const TraceError &Err,
                              const Configuration &Config,
                              const AnalysisContext &Ctx,
                              FeatureSearchMode SearchMode) {
  Explanation Result{getFailingLine(Exp, Err), summarizeTraceError(Exp, Err),
                     Err.Details};
  if (Err.Kind == TraceError::GlobalISelFailed) {
    Result.Message += "." + describeLegalizeAction(Err.ISelFailure);
    Result.IsError = Exp.Trace->FatalError && &Err == &*Exp.Trace->FatalError;
  } else if (Err.isPassError()) {
    if (!Err.AdditionalReports.empty())
      Result.Message +=
          formatv(" (1 of {0} errors)", Err.AdditionalReports.size() + 1);
    if (const std::string Cause = describeCause(Exp, Err); !Cause.empty())
      Result.Message += "." + Cause;
  } else if (Err.Kind == TraceError::InvalidInput ||
             Err.Kind == TraceError::BackendFailure) {
    return locateInputError(File, Exp.Function, Config, Ctx).value_or(Result);
  }

  if (SearchMode == FeatureSearchMode::Skip || !mayNeedFeature(Err))
    return Result;
  const std::vector<std::string> Features =
      findMissingFeatures(File, Exp, Err, Ctx);
  if (!Features.empty())
    Result.Message +=
        " It works with -mattr=+" + llvm::join(Features, " or +") + ".";
  return Result;
}

std::vector<Explanation> explainTraceErrors(const SourceFile &File,
                                            const Expansion &Exp,
                                            const Configuration &Config,
                                            const AnalysisContext &Ctx) {
  std::vector<Explanation> Explanations;
  for (const TraceError *Err : Exp.Trace->getErrors()) {
    Explanations.push_back(explainTraceError(File, Exp, *Err, Config, Ctx));
    for (const TraceError &Report : Err->AdditionalReports)
      Explanations.push_back({getFailingLine(Exp, Report),
                              summarizeVerifierError(*Err, Report.Message),
                              Report.Details});
  }
  return Explanations;
}

} // namespace mirls
