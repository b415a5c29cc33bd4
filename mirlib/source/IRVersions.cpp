#include "mirlib/source/IRVersions.h"
#include "mirlib/syntax/ReparseIR.h"

namespace mirls {

namespace {

struct IRVersionLink {
  /// Null once this version is parsed, so that versions do not accumulate.
  std::shared_ptr<const Document> ParsedVersion;
  std::shared_ptr<const ResultCache> SharedCache =
      std::make_shared<ResultCache>();
};

} // namespace

static std::shared_ptr<const IRVersionLink>
getIRVersionLink(const Document &IR) {
  return IR.getCache().getOrCompute<IRVersionLink>(
      {}, [] { return IRVersionLink(); });
}

void linkIRVersions(std::shared_ptr<const Document> OldIR,
                    const Document &NewIR) {
  IRVersionLink Link = *getIRVersionLink(*OldIR);
  if (!Link.ParsedVersion)
    Link.ParsedVersion = std::move(OldIR);
  NewIR.getCache().store({}, std::move(Link));
}

IRModule parseIRVersion(const Document &IR) {
  const StringRef Text = IR.getYaml().RawValue;
  const auto Link = IR.getCache().find<IRVersionLink>({});
  if (!Link || !Link->ParsedVersion)
    return parseIR(Text);
  IR.getCache().store({}, IRVersionLink{nullptr, Link->SharedCache});
  const Document &OldIR = *Link->ParsedVersion;
  return reparseIR(Text, OldIR.getYaml().RawValue, OldIR.getIR());
}

std::shared_ptr<const ResultCache> getIRVersionsCache(const Document &IR) {
  return getIRVersionLink(IR)->SharedCache;
}

static bool hasCrossFunctionReferences(StringRef Text) {
  return llvm::any_of(
      ArrayRef<StringRef>{"blockaddress", "uselistorder", "llvm.localrecover"},
      [&](StringRef Word) { return Text.contains(Word); });
}

static IRHashes computeIRHashes(const Document &IR) {
  IRHashes Hashes;
  const char *SkeletonBegin = IR.getText().begin();
  for (const IREntity &Entity : IR.getIR().Entities)
    if (Entity.Body.data()) {
      Hashes.Skeleton.append(sliceBetween(SkeletonBegin, Entity.Body.begin()));
      Hashes.Bodies.emplace_back(Entity.Body);
      SkeletonBegin = Entity.Body.end();
    }
  Hashes.Skeleton.append(sliceBetween(SkeletonBegin, IR.getText().end()));
  Hashes.AreBodiesIndependent = !hasCrossFunctionReferences(IR.getText());
  return Hashes;
}

std::shared_ptr<const IRHashes> getIRHashes(const Document &IR) {
  return IR.getCache().getOrCompute<IRHashes>(
      {}, [&] { return computeIRHashes(IR); });
}

} // namespace mirls
