#pragma once

#include "mirlib/support/Position.h"

namespace mirls {

/// A navigation result: a range in the file of the request, and its access
/// kind.
struct NavigationLink {
  enum LinkKind { Mention, Read, Write };

  Range Loc;
  LinkKind Kind = Mention;

  auto operator<=>(const NavigationLink &) const = default;
};

} // namespace mirls
