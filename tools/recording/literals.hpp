// Strings, numbers and arrays as C++ spells them.
#pragma once

#include "values.hpp"

namespace clq {

// In ASCII, and without the sign that marks an object in a trace.
std::string string_literal(std::string_view text);

// Raw, if the text is plain enough to be read that way.
std::string source_literal(std::string_view text);

std::string size_literal(std::uint64_t number);

// A half is given by its bits.
std::string number_literal(Scalar scalar, const Bytes& bytes, size_t place);

std::string host_type(Scalar scalar);  // "cl_float".

// A statement of a function's body, broken after commas where it is long.
std::string body_line(const std::string& statement);

// Lines that declare an array and fill it, with loops for what is regular.
std::string array_lines(const std::string& name, Scalar scalar, const Bytes& bytes);

}  // namespace clq
