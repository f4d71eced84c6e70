#pragma once

#include "model_json.hpp"
#include "protocol.hpp"

namespace clq {

CLQ_DECLARE_JSON(ProbeEntry);
CLQ_DECLARE_JSON(ListedDevice);
CLQ_DECLARE_JSON(Listing);
CLQ_DECLARE_JSON(KernelArgument);
CLQ_DECLARE_JSON(LaunchOrder);
CLQ_DECLARE_JSON(KernelLimits);
CLQ_DECLARE_JSON(Job);
CLQ_DECLARE_JSON(CaseReport);
CLQ_DECLARE_JSON(Outcome);

}  // namespace clq
