#include "mirlib/lint/ErrorContext.h"
#include "mirlib/source/RegisterType.h"
#include "llvm/ADT/APFloat.h"

namespace mirls::rules {

static StringRef getResultType(const ErrorContext &C) {
  const Occurrence *Def =
      C.Doc.getIndex().findOccurrenceAt(C.Instr->Operands[0].getReg().begin());
  return Def ? getRegisterType(C.Doc, C.Doc.getIndex().getSymbol(*Def)).Type
             : "";
}

/// Returns the bit width of a scalar \p Type, such as "64" for `s64`, `i64` or
/// `f64`; otherwise an empty string.
static StringRef getScalarWidth(StringRef Type) {
  return !Type.empty() && StringRef("sif").contains(Type.front())
             ? Type.drop_front()
             : "";
}

static bool fitsInWidth(StringRef Number, StringRef Width) {
  int64_t Value;
  unsigned BitWidth;
  return !Number.getAsInteger(10, Value) && !Width.getAsInteger(10, BitWidth) &&
         BitWidth &&
         (llvm::isIntN(BitWidth, Value) || llvm::isUIntN(BitWidth, Value));
}

namespace {
struct TypedConstant {
  std::string Text;
  /// True if Text has exactly the source value and its type is unambiguous.
  bool IsExact = false;
};
} // namespace

static TypedConstant formatIntegerConstant(StringRef Number, StringRef Width) {
  if (!fitsInWidth(Number, Width))
    return {};
  return {("i" + Width + " " + Number).str(), true};
}

/// LLVM IR accepts a decimal literal only if the type represents it exactly;
/// other values are printed in hexadecimal.
static TypedConstant formatFloatConstant(StringRef Number, StringRef Width) {
  using llvm::APFloat;
  double ParsedValue;
  if (!llvm::is_contained({"16", "32", "64"}, Width) ||
      Number.getAsDouble(ParsedValue))
    return {};
  const std::string Type = Width == "16"   ? "half "
                           : Width == "32" ? "float "
                                           : "double ";
  APFloat Value(ParsedValue);
  bool IsInexact = false, LosesInfo = false;
  if (Width != "64")
    Value.convert(Width == "16" ? APFloat::IEEEhalf() : APFloat::IEEEsingle(),
                  APFloat::rmNearestTiesToEven, &IsInexact);
  // An s16 can be a `half` or a `bfloat`.
  if (!IsInexact)
    return {Type + Number.str() + (Number.contains('.') ? "" : ".0"),
            Width != "16"};
  Value.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven,
                &LosesInfo);
  return {Type +
          formatv("{0:X16}", Value.bitcastToAPInt().getZExtValue()).str()};
}

static bool explainUntypedConstant(ErrorContext &C) {
  if (!C.Instr || C.Instr->NumLeadingDefs != 1 || C.Instr->Operands.size() != 2)
    return false;
  const bool IsFloat = C.Instr->Opcode == "G_FCONSTANT";
  const bool HasWrongType = C.messageContains("inconsistent constant size");
  const Operand &Value = C.Instr->Operands[1];
  const bool IsUntyped =
      (Value.Kind == TokenKind::Integer || Value.Kind == TokenKind::Float) &&
      (C.messageContains("CONSTANT operand must be") ||
       C.messageContains("a machine operand"));
  if ((!IsFloat && C.Instr->Opcode != "G_CONSTANT") ||
      !(IsUntyped || HasWrongType))
    return false;

  const StringRef Type = getResultType(C), Width = getScalarWidth(Type);
  const StringRef Number =
      IsUntyped ? Value.Text : Value.Text.split(' ').second.trim();
  const TypedConstant Suggestion =
      (IsFloat ? formatFloatConstant : formatIntegerConstant)(Number, Width);
  if (HasWrongType && Width.empty())
    return false;
  DiagnosticBuilder Builder = C.reportDiagnostic(
      Value.Text,
      IsUntyped ? "the operand of " + C.Instr->Opcode + " requires an IR type"
                : "the width of this constant does not match its " + Type +
                      " result");
  if (!Suggestion.Text.empty())
    Builder.suggestReplacements(Suggestion.Text,
                                IsUntyped && Suggestion.IsExact);
  return true;
}

extern const Rule UntypedConstant = {
    .Name = "untyped-constant",
    .Group = RuleGroup::Llvm,
    .Level = Severity::Error,
    .Summary = "The operand of a `G_CONSTANT` or `G_FCONSTANT` lacks its IR "
               "type, or has the wrong one.",
    .Details = "The fix gives it the type of the result. It is safe if the "
               "type was missing and holds the value exactly. It is not safe "
               "for a wrong type, where the result's type may be the error, "
               "nor for a 16-bit float, which may be a `half` or a `bfloat`.",
    .Example = "%0:_(s64) = G_CONSTANT 2\n",
    .ExplainError = explainUntypedConstant};

} // namespace mirls::rules
