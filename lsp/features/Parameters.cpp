#include "lsp/features/Parameters.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls::lsp {

llvm::Expected<FunctionHandle> findRequestedFunction(const Request &R) {
  if (const std::optional<StringRef> Name = R.Params.getString("function")) {
    const bool IsIR =
        R.Params.getBoolean("isIR").value_or(false) && R.File->getIRSection();
    for (FunctionHandle &Function :
         IsIR ? getIRFunctionHandles(*R.File) : getFunctionHandles(*R.File))
      if (Function.Name == *Name)
        return std::move(Function);
    return llvm::createStringError("the file has no function " + *Name + "()");
  }
  if (std::optional<FunctionHandle> Function =
          findFunctionAtLine(*R.File, R.Pos.Line, /*AllowNearest=*/true))
    return std::move(*Function);
  return llvm::createStringError("the file has no function");
}

json::Object describeFunctionHandle(const Request &R,
                                    const FunctionHandle &Function) {
  return json::Object{{"function", toJsonString(Function.Name)},
                      {"isIR", Function.isIR()},
                      {"range", R.toJson(Function.getRange())}};
}

json::Object convertGeneratedTest(const GeneratedTest &Test, std::string Stem) {
  // A mangled name can exceed the file system's limit.
  constexpr size_t MaxStemSize = 100;
  Stem.resize(std::min(Stem.size(), MaxStemSize));
  std::ranges::replace_if(
      Stem, [](char C) { return !llvm::isAlnum(C) && C != '_'; }, '-');
  const char *Extension = Test.Lang == Language::MIR ? "mir" : "ll";
  return json::Object{{"text", toJsonString(Test.Text)},
                      {"language", Extension},
                      {"fileName", Stem + "." + Extension},
                      {"notes", toJsonArray(Test.Notes, toJsonString)}};
}

json::Array getContextDiagnostics(const Request &R, ArrayRef<StringRef> Rules) {
  json::Array Diags;
  const json::Value *DiagsJson = lookUpPath(R.Params, "context.diagnostics");
  if (DiagsJson && DiagsJson->getAsArray())
    for (const json::Value &Diag : *DiagsJson->getAsArray())
      if (const json::Object *Fields = Diag.getAsObject();
          Fields && llvm::is_contained(Rules, Fields->getString("code")))
        Diags.push_back(Diag);
  return Diags;
}

std::optional<unsigned> getRequestedRun(const Request &R) {
  if (std::optional<int64_t> Run = R.Params.getInteger("run"))
    return std::clamp<int64_t>(*Run, 0, UINT32_MAX);
  return std::nullopt;
}

} // namespace mirls::lsp
