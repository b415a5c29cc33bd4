#include "tests/support/OriginChecker.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mirls::test {

/// Returns the names in \p Text that start with \p Sigil, without it.
static SmallVector<StringRef> findSigilNames(StringRef Text, StringRef Sigil) {
  SmallVector<StringRef> Names;
  for (StringRef Rest : llvm::drop_begin(llvm::split(Text, Sigil)))
    Names.push_back(Rest.take_while(isIdentifierChar));
  return Names;
}

/// Maps the overlapping registers of AArch64, such as `$w8` and `$x8`, to one.
static std::string getRegisterKey(StringRef Register) {
  return Register.starts_with("$w") ? "$x" + Register.drop_front(2).str()
                                    : Register.str();
}

/// Returns the condition of a predicated ARM instruction, or std::nullopt. The
/// lowest bit inverts a condition.
static std::optional<unsigned> findCondition(const Instruction &I) {
  constexpr unsigned Always = 14;
  const auto [Before, After] = I.Text.split(" /* CC::");
  unsigned Condition = Always;
  return After.empty() ||
                 Before.rsplit(' ').second.getAsInteger(10, Condition) ||
                 Condition == Always
             ? std::nullopt
             : std::optional(Condition);
}

namespace {

class OriginChecker {
public:
  OriginChecker(const Expansion &Exp, OriginCheckResult &Result);
  void run();
  void runOnMutations();

private:
  void reportWrongOrigin(uint32_t I, const Twine &Reason);
  bool hasOpcode(Origin Source,
                 std::initializer_list<StringRef> Opcodes) const {
    return llvm::is_contained(Opcodes, getIROpcode(Sources[Source]));
  }
  llvm::BitVector findInputs(Origin Source) const;
  bool mayFeed(Origin Def, Origin User) const;
  bool performsOperation(uint32_t I) const;
  bool isCommonSubexpression(uint32_t I, Origin User) const;
  bool isInductionVariable(Origin Source) const;
  bool computesInductionVariable(Origin Source) const;
  SmallVector<Origin> getReportedOrigins(uint32_t I) const;
  bool initializesPHI(uint32_t I) const;
  bool mayBeReassociated(uint32_t I, uint32_t Reader) const;
  SmallVector<uint32_t> findReaders(uint32_t I) const;
  void checkCall(uint32_t I);
  void checkAccess(uint32_t I);
  void checkValue(uint32_t I);
  void checkInstr(uint32_t I);

  const Expansion &Exp;
  OriginCheckResult &Result;
  ArrayRef<StringRef> Sources;
  const Listing &Code;
  ArrayRef<Instruction> Instrs;
  std::vector<Origin> Origins;
  llvm::StringMap<Origin> DefsByName;
  /// For each source instruction: itself, and those reported as folded into it.
  std::vector<SmallVector<Origin>> Parts;
};

} // namespace

OriginChecker::OriginChecker(const Expansion &Exp, OriginCheckResult &Result)
    : Exp(Exp), Result(Result), Sources(Exp.Trace->SourceInstrs),
      Code(*Exp.Trace->Steps.end()[-2].Code),
      Instrs(Code.ParsedBody.Instructions), Origins(Code.Origins),
      Parts(Sources.size()) {
  for (StringRef Name : findSigilNames(Sources[0], "%"))
    DefsByName[Name] = 0;
  for (auto [Source, Text] : llvm::enumerate(Sources)) {
    if (const StringRef Name = getIRResultName(Text); !Name.empty())
      DefsByName[Name.drop_front()] = Source;
    Parts[Source].push_back(Source);
    for (Origin Target : Code.Outcomes[Source].FoldTargets)
      Parts[Target].push_back(Source);
  }
}

void OriginChecker::reportWrongOrigin(uint32_t I, const Twine &Reason) {
  Result.WrongOrigins.push_back(formatv(
      "{0}(): `{1}` is attributed to line {2}, `{3}`: {4}", Exp.Trace->Name,
      Instrs[I].Text, Exp.getSourceLine(Origins[I]) + 1,
      Sources[Origins[I]].take_front(80), Reason.str()));
}

/// Returns the parts of \p Source and the values that they are computed from.
llvm::BitVector OriginChecker::findInputs(Origin Source) const {
  llvm::BitVector IsInput(Sources.size());
  for (SmallVector<Origin> Worklist = Parts[Source]; !Worklist.empty();)
    if (const Origin Next = Worklist.pop_back_val(); !IsInput[Next]) {
      IsInput.set(Next);
      for (StringRef Name : findSigilNames(Sources[Next], "%"))
        if (auto It = DefsByName.find(Name); It != DefsByName.end())
          Worklist.push_back(It->second);
    }
  return IsInput;
}

/// Whether the code of \p User can read a register that the code of \p Def
/// writes.
bool OriginChecker::mayFeed(Origin Def, Origin User) const {
  const llvm::BitVector UserInputs = findInputs(User);
  auto ReadsAny = [&](ArrayRef<StringRef> Names) {
    return llvm::any_of(Names, [&](StringRef Name) {
      return DefsByName.contains(Name) && UserInputs[DefsByName.at(Name)];
    });
  };
  if (llvm::any_of(Parts[Def], [&](Origin Part) { return UserInputs[Part]; }))
    return true;
  // An extended value has the bits of its operand.
  if (hasOpcode(Def, {"zext", "sext"}))
    return ReadsAny(findSigilNames(Sources[Def], "%"));
  // A shuffle of a loaded vector may load each lane into its partial result.
  if (hasOpcode(Def, {"shufflevector", "insertelement"}) &&
      hasOpcode(User, {"load"}))
    return findInputs(Def)[User];
  // If-conversion turns a branch into the operands of a PHI.
  if (hasOpcode(Def, {"br", "switch"}))
    return hasOpcode(User, {"phi"});
  // Tail merging keeps any one copy of each instruction of equal calls.
  return hasOpcode(Def, {"call"}) && hasOpcode(User, {"call"}) &&
         findSigilNames(Sources[Def], "@") ==
             findSigilNames(Sources[User], "@");
}

/// Whether the machine opcode of \p I performs the operation of its origin. For
/// a memory access, that is the arithmetic on its address.
bool OriginChecker::performsOperation(uint32_t I) const {
  static const std::pair<StringRef, StringRef> MnemonicsByOpcodes[] = {
      {"add sub getelementptr load store", "ADD ADC SUB"},
      {"getelementptr", "MOVr SLL LSL UBFM"},
      {"ashr", "SRA ASR SBFM ADDIW"},
      {"and", "AND"},
      {"xor", "XOR EOR MVN"},
      {"shl", "SLL LSL UBFM"},
      {"lshr", "SRL LSR UBFM"},
      {"phi", "MOV ORR"}};
  return llvm::any_of(MnemonicsByOpcodes, [&](const auto &Entry) {
    return llvm::is_contained(llvm::split(Entry.first, ' '),
                              getIROpcode(Sources[Origins[I]])) &&
           llvm::any_of(llvm::split(Entry.second, ' '), [&](StringRef Name) {
             return Instrs[I].Opcode.contains(Name);
           });
  });
}

/// Whether \p I computes a subexpression that LLVM can reuse for \p User: it
/// performs its origin's operation, on a value that \p User depends on too.
bool OriginChecker::isCommonSubexpression(uint32_t I, Origin User) const {
  if (!performsOperation(I))
    return false;
  const llvm::BitVector UserInputs = findInputs(User);
  // Loop strength reduction keeps one induction variable in place of several.
  if (hasOpcode(Origins[I], {"phi"}))
    return isInductionVariable(Origins[I]) &&
           llvm::any_of(UserInputs.set_bits(), [&](Origin Input) {
             return isInductionVariable(Input);
           });
  llvm::StringSet<> UserOperands;
  for (Origin Input : UserInputs.set_bits())
    if (Input != 0)
      UserOperands.insert_range(findSigilNames(Sources[Input], "%"));
  auto SharesOperand = [&](this const auto &Self, Origin Source) -> bool {
    return llvm::any_of(
        findSigilNames(Sources[Source], "%"), [&](StringRef Name) {
          const auto It = DefsByName.find(Name);
          return It != DefsByName.end() && It->second != Source &&
                 (UserOperands.contains(Name) ||
                  (hasOpcode(It->second,
                             {"add", "shl", "getelementptr", "ptrtoint"}) &&
                   Self(It->second)));
        });
  };
  return SharesOperand(Origins[I]);
}

/// Whether \p Source is a PHI or its increment. Loop strength reduction gives
/// those other operands, such as the trip count.
bool OriginChecker::isInductionVariable(Origin Source) const {
  auto GetOperands = [&](Origin User) {
    SmallVector<Origin> Operands;
    for (StringRef Name : findSigilNames(Sources[User].split('=').second, "%"))
      Operands.push_back(DefsByName.lookup(Name));
    return Operands;
  };
  return hasOpcode(Source, {"phi", "add", "getelementptr"}) &&
         llvm::any_of(GetOperands(Source), [&](Origin Operand) {
           return Operand != 0 &&
                  llvm::is_contained(GetOperands(Operand), Source);
         });
}

/// Loop strength reduction may rewrite the exit test to use any such value.
bool OriginChecker::computesInductionVariable(Origin Source) const {
  if (hasOpcode(Source, {"getelementptr"})) {
    const llvm::BitVector Inputs = findInputs(Source);
    return llvm::any_of(Inputs.set_bits(), [&](Origin Input) {
      return isInductionVariable(Input);
    });
  }
  if (hasOpcode(Source, {"trunc", "zext", "sext"}))
    Source = DefsByName.lookup(findSigilNames(Sources[Source], "%").back());
  return isInductionVariable(Source);
}

/// Whether \p I sets a PHI's register to a constant, which any other
/// instruction may then read.
bool OriginChecker::initializesPHI(uint32_t I) const {
  return hasOpcode(Origins[I], {"phi"}) &&
         llvm::none_of(Instrs[I].Operands,
                       [&](const Operand &Op) {
                         return Op.isPhysical() && !Op.isDef() &&
                                !Op.getReg().ends_with("zr") &&
                                Op.getReg() != "$noreg" &&
                                !((Instrs[I].Opcode == "ADDI" ||
                                   Instrs[I].Opcode.starts_with("FMV_")) &&
                                  Op.getReg() == "$x0");
                       }) &&
         llvm::any_of(
             llvm::drop_begin(llvm::split(Sources[Origins[I]], "[ ")),
             [](StringRef Incoming) { return !Incoming.starts_with("%"); });
}

/// Returns the origin of \p I, and the others that the listing shows it for.
SmallVector<Origin> OriginChecker::getReportedOrigins(uint32_t I) const {
  SmallVector<Origin> Reported = {Origins[I]};
  llvm::append_range(Reported, Code.Derivations[I].SharingOrigins);
  return Reported;
}

/// Whether \p Reader is an associative operation or its inverse, and both
/// origins are parts of one expression, whose terms LLVM may regroup.
bool OriginChecker::mayBeReassociated(uint32_t I, uint32_t Reader) const {
  auto IsAssociative = [&](Origin Source) {
    return hasOpcode(Source, {"add", "sub", "mul", "and", "or", "xor"}) ||
           Sources[Source].contains("@llvm.vector.reduce.") ||
           (hasOpcode(Source, {"getelementptr"}) &&
            Sources[Source].contains(" i8, ptr %") &&
            findSigilNames(Sources[Source], "%").size() == 3) ||
           (hasOpcode(Source, {"select"}) &&
            (Sources[Source].contains(", i1 true") ||
             Sources[Source].contains(", i1 false")));
  };
  const Origin First = Origins[I], Second = Origins[Reader];
  return IsAssociative(Second) &&
         llvm::any_of(llvm::seq<Origin>(Sources.size()), [&](Origin Root) {
           if (!IsAssociative(Root))
             return false;
           const llvm::BitVector Inputs = findInputs(Root);
           return Inputs[First] && Inputs[Second];
         });
}

/// Returns the instructions of the same block that read the result of \p I.
SmallVector<uint32_t> OriginChecker::findReaders(uint32_t I) const {
  SmallVector<uint32_t> Readers;
  const std::string Key = getRegisterKey(Instrs[I].Operands[0].getReg());
  for (uint32_t Next = I + 1;
       Next < Instrs.size() && Instrs[Next].BlockIndex == Instrs[I].BlockIndex;
       ++Next) {
    auto Accesses = [&](bool IsDef) {
      return llvm::any_of(Instrs[Next].Operands, [&](const Operand &Op) {
        return Op.isPhysical() && Op.isDef() == IsDef &&
               !Op.hasFlag(Operand::Undef) &&
               getRegisterKey(Op.getReg()) == Key;
      });
    };
    if (Instrs[Next].isDebug() || Instrs[Next].Opcode == "BUNDLE")
      continue;
    // Of two instructions with inverse conditions, only one executes.
    if (const auto Condition = findCondition(Instrs[I]);
        Condition && findCondition(Instrs[Next]) == (*Condition ^ 1))
      continue;
    // A predicated def has an implicit use only because it may keep the value.
    if (findCondition(Instrs[Next]) && Accesses(/*IsDef=*/true) &&
        llvm::none_of(Instrs[Next].Operands, [&](const Operand &Op) {
          return Op.isPhysical() && !Op.isDef() &&
                 !Op.hasFlag(Operand::Implicit) && Op.getReg() == Key;
        }))
      break;
    if (Accesses(/*IsDef=*/false) && isSourceInstr(Origins[Next]) &&
        !Instrs[Next].Flags.contains("frame-destroy"))
      Readers.push_back(Next);
    if (Accesses(/*IsDef=*/true))
      break;
  }
  return Readers;
}

void OriginChecker::checkCall(uint32_t I) {
  ++Result.CallCount;
  const Origin Source = Origins[I];
  const SmallVector<StringRef> Callees = findSigilNames(Instrs[I].Text, "@"),
                               Named = findSigilNames(Sources[Source], "@");
  const bool IsLibcall = Instrs[I].Text.contains('&') ||
                         Instrs[I].Text.contains("@__atomic_") ||
                         (!Callees.empty() && Callees[0].starts_with("mem"));
  if (IsLibcall
          ? hasOpcode(Source, {"define", "alloca", "load", "store", "phi",
                               "getelementptr", "ret"})
          : !hasOpcode(Source, {"call"}) ||
                (!Callees.empty() && !llvm::is_contained(Named, Callees[0])))
    reportWrongOrigin(I, "it does not call this function");
}

void OriginChecker::checkAccess(uint32_t I) {
  ++Result.AccessCount;
  const Origin Source = Origins[I];
  const StringRef Accesses = Instrs[I].MemoryOperands;
  if (!hasOpcode(Source, {Accesses.contains("store ") ? "store" : "load",
                          "call", "atomicrmw", "cmpxchg"}))
    return reportWrongOrigin(I, "it is not such an access");
  const SmallVector<StringRef> Pointers = findSigilNames(Accesses, "%ir.");
  auto IsAlloca = [&](StringRef Name) {
    return hasOpcode(DefsByName.lookup(Name), {"alloca"});
  };
  // Stack coloring renames the allocas that it merges.
  if (llvm::any_of(Pointers, IsAlloca) &&
      llvm::any_of(findSigilNames(Sources[Source], "%"), IsAlloca))
    return;
  // IR passes renumber the unnamed values, and add named ones.
  if (llvm::all_of(Pointers,
                   [&](StringRef Name) {
                     return !llvm::isDigit(Name[0]) &&
                            DefsByName.contains(Name);
                   }) &&
      llvm::none_of(findSigilNames(Sources[Source], "%"), [&](StringRef Name) {
        return llvm::is_contained(Pointers, Name);
      }))
    reportWrongOrigin(I, "it accesses another pointer");
}

void OriginChecker::checkValue(uint32_t I) {
  const SmallVector<uint32_t> Readers = findReaders(I);
  if (Readers.empty())
    return;
  ++Result.ValueCount;
  if (llvm::none_of(Readers, [&](uint32_t Reader) {
        return llvm::any_of(getReportedOrigins(I),
                            [&](Origin Def) {
                              return llvm::any_of(getReportedOrigins(Reader),
                                                  [&](Origin User) {
                                                    return mayFeed(Def, User);
                                                  });
                            }) ||
               initializesPHI(I) || isCommonSubexpression(I, Origins[Reader]) ||
               (computesInductionVariable(Origins[I]) &&
                hasOpcode(Origins[Reader], {"icmp", "br"})) ||
               mayBeReassociated(I, Reader) ||
               (Instrs[Reader].Operands[0].isDef() &&
                isInductionVariable(Origins[Reader]));
      }))
    reportWrongOrigin(
        I, formatv("its reader `{0}` of line {1} does not depend on that",
                   Instrs[Readers[0]].Text,
                   Exp.getSourceLine(Origins[Readers[0]]) + 1));
}

void OriginChecker::checkInstr(uint32_t I) {
  const Instruction &Instr = Instrs[I];
  const Origin Source = Origins[I];
  if (!isSourceInstr(Source) || Instr.isDebug() || Instr.Opcode == "BUNDLE")
    return;
  if (hasOpcode(Source, {"alloca"}) ||
      Sources[Source].contains("@llvm.lifetime."))
    reportWrongOrigin(I, "it needs no code");
  else if (Instr.Text.contains("csr_") || Instr.Opcode.contains("TAIL") ||
           Instr.Opcode.contains("TCRETURN"))
    checkCall(I);
  else if (Instr.MemoryOperands.contains("%ir."))
    checkAccess(I);
  // A store defines only its base register.
  else if (Instr.NumLeadingDefs > 0 &&
           !Instr.MemoryOperands.contains("store ") &&
           !Instr.Operands[0].getReg().ends_with("zr"))
    checkValue(I);
}

void OriginChecker::run() {
  for (uint32_t I : llvm::seq(Instrs.size()))
    checkInstr(I);
}

void OriginChecker::runOnMutations() {
  constexpr size_t Stride = 4;
  for (uint32_t I = 0; I < Instrs.size(); I += Stride) {
    const Origin Wrong = Origins[(I + (Instrs.size() / 2)) % Instrs.size()];
    if (!isSourceInstr(Wrong) || !isSourceInstr(Origins[I]) ||
        llvm::is_contained(getReportedOrigins(I), Wrong))
      continue;
    const llvm::SaveAndRestore Mutation(Origins[I], Wrong);
    checkInstr(I);
  }
}

void checkOrigins(const Expansion &Exp, OriginCheckResult &Result) {
  OriginChecker(Exp, Result).run();
}

void checkMutatedOrigins(const Expansion &Exp, OriginCheckResult &Result) {
  OriginChecker(Exp, Result).runOnMutations();
}

} // namespace mirls::test
