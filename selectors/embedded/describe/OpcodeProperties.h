#pragma once

#include "llvm/MC/MCInstrDesc.h"

namespace mirls {

/// Maps each MCInstrDesc flag to its name in Target.td.
inline constexpr std::pair<llvm::MCID::Flag, const char *>
    OpcodePropertyNames[] = {
        {llvm::MCID::PreISelOpcode, "isPreISelOpcode"},
        {llvm::MCID::Pseudo, "isPseudo"},
        {llvm::MCID::Meta, "isMeta"},
        {llvm::MCID::Variadic, "variable_ops"},
        {llvm::MCID::VariadicOpsAreDefs, "variadicOpsAreDefs"},
        {llvm::MCID::Terminator, "isTerminator"},
        {llvm::MCID::Branch, "isBranch"},
        {llvm::MCID::IndirectBranch, "isIndirectBranch"},
        {llvm::MCID::Return, "isReturn"},
        {llvm::MCID::EHScopeReturn, "isEHScopeReturn"},
        {llvm::MCID::Call, "isCall"},
        {llvm::MCID::Barrier, "isBarrier"},
        {llvm::MCID::Trap, "isTrap"},
        {llvm::MCID::DelaySlot, "hasDelaySlot"},
        {llvm::MCID::MayLoad, "mayLoad"},
        {llvm::MCID::MayStore, "mayStore"},
        {llvm::MCID::MayRaiseFPException, "mayRaiseFPException"},
        {llvm::MCID::UnmodeledSideEffects, "hasSideEffects"},
        {llvm::MCID::Compare, "isCompare"},
        {llvm::MCID::MoveImm, "isMoveImm"},
        {llvm::MCID::MoveReg, "isMoveReg"},
        {llvm::MCID::Bitcast, "isBitcast"},
        {llvm::MCID::Select, "isSelect"},
        {llvm::MCID::Add, "isAdd"},
        {llvm::MCID::Commutable, "isCommutable"},
        {llvm::MCID::Predicable, "isPredicable"},
        {llvm::MCID::FoldableAsLoad, "canFoldAsLoad"},
        {llvm::MCID::NotDuplicable, "isNotDuplicable"},
        {llvm::MCID::Convergent, "isConvergent"},
        {llvm::MCID::ConvertibleTo3Addr, "isConvertibleToThreeAddress"},
        {llvm::MCID::Rematerializable, "isReMaterializable"},
        {llvm::MCID::CheapAsAMove, "isAsCheapAsAMove"},
        {llvm::MCID::UsesCustomInserter, "usesCustomInserter"},
        {llvm::MCID::HasPostISelHook, "hasPostISelHook"},
        {llvm::MCID::ExtraSrcRegAllocReq, "hasExtraSrcRegAllocReq"},
        {llvm::MCID::ExtraDefRegAllocReq, "hasExtraDefRegAllocReq"},
        {llvm::MCID::RegSequence, "isRegSequence"},
        {llvm::MCID::ExtractSubreg, "isExtractSubreg"},
        {llvm::MCID::InsertSubreg, "isInsertSubreg"},
        {llvm::MCID::Authenticated, "isAuthenticated"}};

} // namespace mirls
