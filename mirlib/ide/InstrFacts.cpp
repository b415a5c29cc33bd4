#include "mirlib/ide/InstrFacts.h"
#include "mirlib/ide/ExpansionText.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

StringRef getName(SpillKind Kind) {
  static constexpr StringRef Names[] = {"spill", "reload", "copy"};
  return Names[size_t(Kind)];
}

static SmallVector<StringRef> findLocalValueNames(StringRef Text) {
  SmallVector<StringRef> Names;
  for (size_t Pos = Text.find('%'); Pos != Text.npos;
       Pos = Text.find('%', Pos + 1))
    Names.push_back(getIRResultName(Text.drop_front(Pos)));
  return Names;
}

/// All arguments have one origin. Returns the only one that every user of the
/// slot of \p Spill reads, or an empty string.
static StringRef findSpilledArgument(const FunctionTrace &Trace,
                                     const Listing &Code,
                                     const SpillInfo &Spill) {
  SmallVector<StringRef> Candidates =
      findLocalValueNames(Trace.SourceInstrs.front());
  for (auto [User, Instr] : llvm::zip_equal(Code.Origins, Code.Derivations)) {
    if (!Instr.Spill || Instr.Spill->Kind != SpillKind::Reload ||
        Instr.Spill->Slot != Spill.Slot || Instr.Spill->Value != Spill.Value ||
        !isSourceInstr(User))
      continue;
    SmallVector<StringRef> Operands =
        findLocalValueNames(Trace.SourceInstrs[User]);
    for (auto [Text, Outcome] :
         llvm::drop_begin(llvm::zip_equal(Trace.SourceInstrs, Code.Outcomes)))
      if (llvm::is_contained(Outcome.FoldTargets, User))
        Operands.append(findLocalValueNames(Text));
    llvm::erase_if(Candidates, [&](StringRef Name) {
      return !llvm::is_contained(Operands, Name);
    });
  }
  return Candidates.size() == 1 ? Candidates.front() : StringRef();
}

std::string getSpilledValueName(const FunctionTrace &Trace, const Listing &Code,
                                const SpillInfo &Spill) {
  if (Spill.IsConstant)
    return "a constant";
  StringRef Name;
  if (!isSourceInstr(Spill.Value))
    return "a temporary";
  if (Trace.MIRDocument) {
    const ArrayRef<Operand> Defs =
        Trace.MIRDocument->getBody().Instructions[Spill.Value].getLeadingDefs();
    Name = Defs.empty() ? StringRef() : Defs.front().getReg();
  } else if (Spill.Value == 0) {
    Name = findSpilledArgument(Trace, Code, Spill);
    Name = Name.empty() ? "an argument" : Name;
  } else {
    Name = getIRResultName(Trace.SourceInstrs[Spill.Value]);
  }
  return Name.empty() ? "a temporary" : Name.str();
}

std::string describeSpill(const Expansion &Exp, const Listing &Code,
                          const SpillInfo &Spill) {
  std::string Text = formatv("{0} of {1}", getName(Spill.Kind),
                             getSpilledValueName(*Exp.Trace, Code, Spill));
  if (isSourceInstr(Spill.Value))
    Text += " (" + formatSourceLines(Exp, Spill.Value) + ")";
  if (!Spill.Slot.empty())
    Text += (Spill.Kind == SpillKind::Reload ? " from " : " to ") + Spill.Slot;
  if (!Spill.LiveCount || !Spill.AllocatableCount)
    return Text;
  Text += formatv("; class {0}: {1} live, {2} allocatable", Spill.RegisterClass,
                  formatCount(*Spill.LiveCount, "value"),
                  formatCount(*Spill.AllocatableCount, "register"));
  if (Spill.Calls.empty())
    return Text + "; live across no call";
  return Text +
         (Spill.Calls.size() == 1 ? "; live across the call on "
                                  : "; live across the calls on ") +
         formatSourceLines(Exp, Spill.Calls);
}

std::string formatInliningChain(const InliningChain &Chain) {
  std::string Text;
  llvm::ListSeparator Separator(", inlined at ");
  for (const SourceLocation &Location : Chain) {
    (Text += Separator) += formatv("{0}:{1}", Location.File, Location.Line);
    if (Location.Column)
      Text += formatv(":{0}", Location.Column);
    if (!Location.Function.empty())
      Text += " in " + Location.Function;
  }
  return Text;
}

} // namespace mirls
