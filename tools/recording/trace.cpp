#include "trace.hpp"

#include "json_fields.hpp"

namespace clq {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedArgument, form, text, name, type, bytes, scalar, size, numbers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedCall, name, role, since, arguments, made_type, made_name, attempt, due,
                                   has_returned, code, code_name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedCheck, subject, holds, what, calls, allowed, argument, scalar, first, expected,
                                   lowest, highest, tolerance, sign_counts, may_be_zero, whole_buffer, ulps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TracedNeed, kind, version, text, call)

namespace {

void write_change(std::ofstream& file, const char* key, const Json& value) {
  file << Json::object({{key, value}}).dump(-1, ' ', false, Json::error_handler_t::replace) << std::endl;
}

void shorten_trace(Trace& trace, size_t calls, size_t checks) {
  trace.calls.resize(std::min(calls, trace.calls.size()));
  trace.checks.resize(std::min(checks, trace.checks.size()));
}

}  // namespace

void TraceFile::add(const TracedCall& call) {
  trace_.calls.push_back(call);
  write_change(file_, "call", call);
}

void TraceFile::add(const TracedCheck& check) {
  trace_.checks.push_back(check);
  write_change(file_, "check", check);
}

void TraceFile::add(const TracedNeed& need) {
  trace_.needs.push_back(need);
  write_change(file_, "need", need);
}

void TraceFile::set_obstacle(const std::string& reason) {
  if (!trace_.obstacle.empty()) return;
  trace_.obstacle = reason;
  write_change(file_, "obstacle", reason);
}

void TraceFile::keep_first(size_t calls, size_t checks) {
  shorten_trace(trace_, calls, checks);
  write_change(file_, "keep", Json::array({calls, checks}));
}

Trace read_trace(const std::filesystem::path& path) {
  Trace trace;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const Json change = Json::parse(line, nullptr, false);
    if (change.contains("call")) trace.calls.push_back(change["call"]);
    if (change.contains("check")) trace.checks.push_back(change["check"]);
    if (change.contains("need")) trace.needs.push_back(change["need"]);
    if (change.contains("obstacle")) trace.obstacle = change["obstacle"];
    if (change.contains("keep")) shorten_trace(trace, change["keep"][0], change["keep"][1]);
  }
  return trace;
}

}  // namespace clq
