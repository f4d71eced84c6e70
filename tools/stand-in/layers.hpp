// Each puts its hooks in front of those that are there, if the plan asks for them.
#pragma once

#include <string>

#include "calls.hpp"

namespace stand_in {

void add_call_fixes();
void add_built_in_fixes();
void add_argument_names();
void add_watching();
void add_capture();

// As the program gave them.
std::string own_source(cl_program program);
std::string own_options(cl_program program);

}  // namespace stand_in
