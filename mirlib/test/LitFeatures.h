// The features that LLVM's lit configuration defines for a build of llc.
#pragma once

#include "mirlib/backend/Backend.h"
#include "mirlib/lit/Condition.h"
#include "llvm/Support/Error.h"

namespace mirls {

struct LitFeatures : FeatureSet {
  /// Empty if llc has no default target.
  std::string DefaultTriple;
  /// The values of -march.
  NameList Architectures;

  /// Returns the feature that \p Triple requires and this build lacks, such as
  /// `csky-registered-target`. The result is empty if no feature is missing, or
  /// if \p Triple, which may be a value of -march, names no architecture that
  /// LLVM has a backend for.
  std::string findMissingBackend(StringRef Triple) const;
};

/// \p Version is the output of `llc -version`.
LitFeatures parseLitFeatures(StringRef Version);

/// Returns the features of \p LLVM, which are cached per LLVM build.
llvm::Expected<std::shared_ptr<const LitFeatures>>
getLitFeatures(Backend &LLVM);

} // namespace mirls
