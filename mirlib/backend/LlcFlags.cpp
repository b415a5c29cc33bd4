#include "mirlib/backend/LlcFlags.h"
#include "mirlib/backend/LlcFlagClasses.h"
#include "mirlib/support/CacheKey.h"
#include "llvm/ADT/StringExtras.h"

namespace mirls {

static const LlcFlags::Flag *findLastFlag(const LlcFlags &Flags,
                                          StringRef Name) {
  for (const LlcFlags::Flag &F : llvm::reverse(Flags.Entries))
    if (F.Name == Name)
      return &F;
  return nullptr;
}

bool LlcFlags::hasFlag(StringRef Name) const {
  return findLastFlag(*this, Name);
}

bool LlcFlags::isEnabled(StringRef Name) const {
  return hasFlag(Name) && getValue(Name) != "0" &&
         !getValue(Name).equals_insensitive("false");
}

StringRef LlcFlags::getValue(StringRef Name) const {
  const Flag *F = findLastFlag(*this, Name);
  return F && F->Value ? StringRef(*F->Value) : StringRef();
}

std::vector<std::string> LlcFlags::getListValues(StringRef Name) const {
  std::vector<std::string> Items;
  for (const Flag &F : Entries)
    if (F.Name == Name && F.Value)
      for (StringRef Item : llvm::split(*F.Value, ','))
        if (!Item.empty())
          Items.push_back(Item.str());
  return Items;
}

void LlcFlags::addFlag(std::string Name, std::optional<std::string> Value) {
  Entries.push_back({std::move(Name), std::move(Value)});
}

void LlcFlags::setFlag(std::string Name, std::optional<std::string> Value) {
  eraseFlag(Name);
  addFlag(std::move(Name), std::move(Value));
}

void LlcFlags::eraseFlag(StringRef Name) {
  llvm::erase_if(Entries, [&](const Flag &F) { return F.Name == Name; });
}

LlcFlags LlcFlags::dropPassFlags() const {
  LlcFlags Result = *this;
  eraseLlcFlags(Result, LlcFlagClass::SelectsPasses);
  return Result;
}

LlcFlags LlcFlags::getLoadFlags() const {
  LlcFlags Result = dropPassFlags();
  eraseLlcFlags(Result, LlcFlagClass::IrrelevantToLoading);
  // Sort the flags so that RUN lines that differ only in flag order have equal
  // configurations.
  llvm::stable_sort(Result.Entries, [](const Flag &A, const Flag &B) {
    return A.Name < B.Name;
  });
  return Result;
}

std::vector<std::string> LlcFlags::getArguments(bool KeepTwoDashes) const {
  std::vector<std::string> Arguments;
  Arguments.reserve(Entries.size());
  for (const Flag &F : Entries)
    Arguments.push_back((KeepTwoDashes && F.HasTwoDashes ? "--" : "-") +
                        F.Name + (F.Value ? "=" + *F.Value : ""));
  return Arguments;
}

uint64_t LlcFlags::getHash() const {
  CacheKey Key;
  for (const Flag &F : Entries)
    Key = CacheKey(Key, F.Name, F.Value);
  return Key.getHash();
}

} // namespace mirls
