#include "mirlib/backend/PassPipeline.h"

namespace mirls {

std::optional<size_t> DefaultPipeline::findPass(StringRef Name,
                                                size_t StartIndex) const {
  for (size_t I = StartIndex; I < Passes.size(); ++I)
    if (Passes[I].Name == Name && !Name.empty())
      return I;
  return std::nullopt;
}

std::optional<size_t> DefaultPipeline::findPass(PassRole Role) const {
  for (size_t I = 0; I < Passes.size(); ++I)
    if (hasPassRole(Passes[I], Role))
      return I;
  return std::nullopt;
}

PassName DefaultPipeline::resolvePass(StringRef Name) const {
  const std::optional<size_t> Index = findPass(Name);
  return Index ? Passes[*Index] : PassName{Name.str()};
}

std::string DefaultPipeline::formatPassArgument(size_t Index) const {
  const std::string &Name = Passes[Index].Name;
  const size_t NumEarlierInstances =
      llvm::count_if(ArrayRef(Passes).take_front(Index),
                     [&](const PassName &Pass) { return Pass.Name == Name; });
  return NumEarlierInstances
             ? formatv("{0},{1}", Name, NumEarlierInstances).str()
             : Name;
}

} // namespace mirls
