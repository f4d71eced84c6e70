// The kinds of argument that OpenCL's calls have. A parameter named `..._at` is the place of another argument.
#pragma once

#include "call_forms.hpp"
#include "constant_names.hpp"

namespace clq::capture {

TracedArgument object(PendingCall& call, size_t place);
TracedArgument number(PendingCall& call, size_t place);
TracedArgument boolean(PendingCall& call, size_t place);
TracedArgument constant(PendingCall& call, size_t place);
TracedArgument status(PendingCall& call, size_t place);
TracedArgument string(PendingCall& call, size_t place);
TracedArgument callback(PendingCall& call, size_t place);
TracedArgument user_data(PendingCall& call, size_t place);
TracedArgument new_event(PendingCall& call, size_t place);
TracedArgument error_code(PendingCall& call, size_t place);
Capture flags(FlagSet set);

// Each of these has its count or size in the argument before it.
Capture objects(const std::string& type, const std::string& name);
Capture data(const std::string& name);
Capture room(const std::string& name);
TracedArgument sources(PendingCall& call, size_t place);
TracedArgument kernel_argument(PendingCall& call, size_t place);

TracedArgument source_lengths(PendingCall& call, size_t place);
Capture strings(const std::string& name, size_t count_at);
Capture pattern(size_t size_at);
Capture results(const std::string& type, const std::string& name, std::optional<size_t> count_at = {});
Capture range(const std::string& name, size_t dimensions_at);
Capture triple(const std::string& name);
Capture properties(const std::string& type);
TracedArgument buffer_region(PendingCall& call, size_t place);
TracedArgument mapped_pointer(PendingCall& call, size_t place);

TracedArgument image_format(PendingCall& call, size_t place);
TracedArgument image_description(PendingCall& call, size_t place);
TracedArgument colour(PendingCall& call, size_t place);

// The host memory of clCreateImage, clCreateImage2D or clCreateImage3D.
TracedArgument first_pixels(PendingCall& call, size_t place);

enum class Flow { to_host, from_host };

// The host memory of a transfer of an image, and of a rectangle of a buffer.
Capture pixels(Flow flow);
Capture rectangle(Flow flow);

}  // namespace clq::capture
