#pragma once

#include "mirlib/syntax/Body.h"
#include "mirlib/syntax/IR.h"
#include "mirlib/trace/Assembly.h"
#include "mirlib/trace/Origin.h"
#include "llvm/ADT/DenseMap.h"

namespace mirls {

/// A function at one step of its trace, with LLVM's numbering. The members
/// point into one another, so a Listing cannot be copied or moved.
struct Listing {
  explicit Listing(TraceSnapshot InputSnapshot);
  Listing(const Listing &) = delete;

  bool isMIR() const { return Snapshot.Form == TraceSnapshot::MIR; }
  bool isAssembly() const { return Snapshot.Form == TraceSnapshot::Assembly; }
  /// Whether this is the output of an IR pass. False for the input.
  bool isTransformedIR() const { return Snapshot.Form == TraceSnapshot::IR; }
  /// Returns the value of the constant pool entry `%const.Number`, or an empty
  /// string if there is none.
  std::string getConstantValue(StringRef Number) const;

  const TraceSnapshot Snapshot;
  /// The next three members are set for MIR. BlockIds maps printed block
  /// numbers to TraceSnapshot::BlockIds.
  StringRef BodyText;
  Body ParsedBody;
  llvm::DenseMap<StringRef, uint32_t> BlockIds;
  /// The next two members are set for assembly. AsmInstrs points to the lines
  /// that have a tag.
  std::vector<AsmLine> AsmLines;
  std::vector<const AsmLine *> AsmInstrs;

  /// The next two members are set if isTransformedIR(). IRInstrs is as in
  /// FunctionHandle::getInstructions().
  IREntity IRDefinition;
  std::vector<StringRef> IRInstrs;

  /// The origin of each instruction.
  std::vector<Origin> Origins;
  /// The derivation of each instruction from the previous step's listing.
  std::vector<Derivation> Derivations;
  /// For each instruction, the source instruction whose debug location it has.
  std::vector<Origin> LocationOrigins;
  /// The outcome of each source instruction.
  std::vector<SourceInstrOutcome> Outcomes;
};

} // namespace mirls
