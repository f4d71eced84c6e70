#pragma once

#include "json_fields.hpp"
#include "model.hpp"

namespace clq {

CLQ_DECLARE_JSON(DriverError);
CLQ_DECLARE_JSON(Run);
CLQ_DECLARE_JSON(Probe);
CLQ_DECLARE_JSON(Device);
CLQ_DECLARE_JSON(Picture);
CLQ_DECLARE_JSON(CaseResult);
CLQ_DECLARE_JSON(NotRun);
CLQ_DECLARE_JSON(Difference);
CLQ_DECLARE_JSON(Result);
CLQ_DECLARE_JSON(Figure);

// Serialises with invalid UTF-8 replaced, since drivers' strings may hold any bytes.
std::string json_text(const Json& json, int indent = -1);

}  // namespace clq
