#pragma once

#include "mirlib/lit/CheckDirective.h"

namespace mirls {

/// Returns the identifiers that the pattern of \p Directive spells literally,
/// outside its regexes and variables, and without a sigil such as `%` or `@`.
SmallVector<StringRef> getLiteralWords(const CheckDirective &Directive);

} // namespace mirls
