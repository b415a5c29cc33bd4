// The `spill` and `source` objects of the JSON reports.
#pragma once

#include "mirlib/ide/InstrFacts.h"
#include <nlohmann/json.hpp>

namespace mirls {

/// \p Spill belongs to an instruction of \p Code.
nlohmann::ordered_json convertSpill(const Expansion &Exp, const Listing &Code,
                                    const SpillInfo &Spill);

/// \p Chain must not be empty.
nlohmann::ordered_json convertInliningChain(const InliningChain &Chain);

} // namespace mirls
