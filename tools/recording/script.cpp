#include "script.hpp"

#include <algorithm>
#include <set>

#include "text.hpp"

namespace clq {
namespace {

using CallRole = TracedCall::Role;
using Subject = TracedCheck::Subject;

bool holds_text(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

bool is_compilation(const TracedCall& call) {
  return call.name == "clBuildProgram" || call.name == "clCompileProgram" || call.name == "clCreateKernel";
}

bool is_death(const CaseResult& finding) {
  return finding.status == Status::crash || finding.status == Status::timeout;
}

// The calls of an attempt that could end it. Its queries count only if it has nothing else.
std::vector<size_t> calls_of_attempt(const Trace& trace, size_t attempt) {
  std::map<CallRole, std::vector<size_t>> by_role;
  for (size_t i = 0; i < trace.calls.size(); ++i) {
    if (trace.calls[i].attempt == attempt) by_role[trace.calls[i].role].push_back(i);
  }
  return by_role[by_role.contains(CallRole::command) ? CallRole::command : CallRole::query];
}

void keep_failed_check(Trace& trace) {
  if (trace.checks.empty() || trace.checks.back().holds || trace.checks.back().subject == Subject::unknown) {
    throw Unrecordable("its check is more than a comparison of what one call gave");
  }
  trace.checks = {trace.checks.back()};
  trace.calls.resize(trace.checks[0].calls.back() + 1);
}

void end_at_death(Script& script, Use use) {
  Trace& trace = script.trace;
  if (trace.calls.empty() || trace.calls.back().has_returned) throw Unrecordable("the fault comes between two calls");
  script.fatal_call = trace.calls.size() - 1;
  trace.checks.clear();
  const TracedCall& fatal = trace.calls.back();
  if (!fatal.due.empty() && calls_of_attempt(trace, fatal.attempt).back() == script.fatal_call) {
    trace.checks.push_back(
        {.subject = Subject::code, .calls = calls_of_attempt(trace, fatal.attempt), .allowed = fatal.due});
    return;
  }
  script.may_fail_last = use != Use::valid || fatal.attempt != 0;
  if (use == Use::valid) return;
  const auto last = std::find_if(trace.calls.rbegin(), trace.calls.rend(), [](const TracedCall& call) {
    return call.attempt != 0 && call.role == CallRole::command;
  });
  if (last == trace.calls.rend()) return;
  script.may_refuse = calls_of_attempt(trace, last->attempt);
  std::erase(script.may_refuse, *script.fatal_call);
}

// Here the run cannot say which check the other device fails, so the program has them all.
void keep_all_checks(Script& script, Witness witness, const CaseResult& finding) {
  constexpr size_t most_checks = 8;
  Trace& trace = script.trace;
  if (std::ranges::any_of(trace.checks, [](const TracedCheck& check) { return !check.holds; })) {
    throw Unrecordable("it goes on after a check that does not hold");
  }
  std::erase_if(trace.checks, [](const TracedCheck& check) { return check.expects_success(); });
  const bool lacks_some =
      std::erase_if(trace.checks, [](const TracedCheck& one) { return one.subject == Subject::unknown; });
  bool has_the_call = false;
  for (size_t i = 0; witness == Witness::passed && i < trace.calls.size(); ++i) {
    const std::string name = lower_case(trace.calls[i].name);
    if (is_death(finding) && lower_case(finding.observed).ends_with(" in " + name)) {
      has_the_call = true;
      script.calls.push_back(i);
    } else if (lower_case(finding.expected) == "cl_success from " + name && !trace.calls[i].has_failed()) {
      has_the_call = true;
      trace.checks.push_back({.subject = Subject::code, .calls = {i}, .allowed = {"CL_SUCCESS"}});
    }
  }
  const bool is_about_a_call = is_death(finding) || finding.expected.starts_with("CL_SUCCESS from ");
  if (witness == Witness::passed && is_about_a_call) {
    if (!has_the_call) throw Unrecordable("on this device it does not make the call that fails");
  } else if (lacks_some || (witness == Witness::passed && trace.checks.empty())) {
    throw Unrecordable("its check is more than a comparison of what one call gave");
  }
  if (trace.checks.size() > most_checks) throw Unrecordable("it has too many checks");
}

// Adds every command, the queries that are judged, and the releases that something follows.
void choose_calls(Script& script) {
  const auto& calls = script.trace.calls;
  std::set<size_t> needed(script.calls.begin(), script.calls.end());
  for (const TracedCheck& check : script.trace.checks) needed.insert(check.calls.begin(), check.calls.end());
  if (script.fatal_call) needed.insert(*script.fatal_call);
  std::set<size_t> used;
  script.calls.clear();
  for (size_t i = calls.size(); i-- > 0;) {
    const TracedCall& call = calls[i];
    if (!needed.contains(i)) {
      const bool has_no_effect = call.made_type == "cl_mem" || call.made_type == "cl_command_queue" ||
                                 call.name == "clCreateProgramWithSource";
      const bool is_idle_object = has_no_effect && !used.contains(object_made_by(i)) && !call.has_failed();
      const bool is_after_verdict = call.name == "clFinish" && script.calls.empty() && !script.trace.checks.empty();
      const bool is_last_release =
          call.role == CallRole::release && std::ranges::all_of(script.calls, [&](size_t later) {
            return calls[later].name == "clFinish" && !needed.contains(later);
          });
      if (call.role == CallRole::query || is_idle_object || is_after_verdict || is_last_release) continue;
    }
    script.calls.insert(script.calls.begin(), i);
    if (call.role == CallRole::release && !needed.contains(i)) continue;
    for (const TracedArgument& argument : call.arguments) {
      for (const size_t object : objects_in(argument.text)) used.insert(object);
    }
  }
  std::erase_if(script.calls, [&](size_t i) {
    if (calls[i].role != CallRole::release) return false;
    const std::vector<size_t> objects = objects_in(calls[i].arguments[0].text);
    return !objects.empty() && !used.contains(objects[0]);
  });
}

// Whether sizes that were chosen for one device could make a healthy one look affected. A device that cannot do them
// gives an error, and the program accuses nobody of an error that it was not written to look for.
bool is_fair_at_any_size(const Script& script) {
  const auto& calls = script.trace.calls;
  if (script.fatal_call && !is_compilation(calls[*script.fatal_call])) return false;
  return std::ranges::all_of(script.trace.checks, [&](const TracedCheck& check) {
    const TracedCall& call = calls[check.calls.back()];
    if (check.subject == Subject::numbers) return call.role == CallRole::command;
    return check.expects_success() && is_compilation(call);
  });
}

// An answer that the program does not judge may have steered the probe.
void weigh_answers(Script& script, Witness witness) {
  const auto& calls = script.trace.calls;
  const bool takes_any_size = witness != Witness::passed && is_fair_at_any_size(script);
  const bool judges_an_image = std::ranges::any_of(script.trace.checks, [&](const TracedCheck& check) {
    return calls[check.calls.back()].name.starts_with("clCreateImage");
  });
  const bool is_valid_death = script.fatal_call && !script.may_fail_last;
  const std::set<std::string> plain_facts{"CL_DEVICE_PROFILE", "CL_DEVICE_ADDRESS_BITS", "CL_DEVICE_OPENCL_C_VERSION"};
  const std::set<std::string> harmless{"CL_DEVICE_VERSION", "CL_DEVICE_EXTENSIONS", "CL_DEVICE_PLATFORM",
                                       "CL_DEVICE_TYPE"};
  for (size_t i = 0; i < calls.size(); ++i) {
    const TracedCall& call = calls[i];
    if (call.role != CallRole::query || std::ranges::count(script.calls, i) > 0) continue;
    if (call.name == "clGetSupportedImageFormats" && judges_an_image) {
      throw Unrecordable("it depends on the formats that the device lists");
    }
    const bool of_kernel = call.name == "clGetKernelWorkGroupInfo" || call.name == "clGetKernelSubGroupInfo";
    if (call.name != "clGetDeviceInfo" && !of_kernel) continue;
    const std::string& query = call.arguments[of_kernel ? 2 : 1].text;
    const bool is_size =
        of_kernel || holds_text(query, "_MAX_") || query.ends_with("_SIZE") || holds_text(query, "_ALIGN");
    const bool is_plain_fact =
        query.ends_with("_SUPPORT") || query.ends_with("_AVAILABLE") || plain_facts.contains(query);
    const bool asks_for_size = call.arguments[of_kernel ? 4 : 3].form != TracedArgument::Form::room;
    // A launch that a device accepts is valid there, whatever its limit, and so must not crash.
    const bool is_fair = is_size && (takes_any_size || (is_valid_death && holds_text(query, "_WORK_")));
    if (is_plain_fact && !call.arguments[3].bytes.empty()) {
      script.assumed.push_back(i);
    } else if (!harmless.contains(query) && !is_fair && !(is_plain_fact && asks_for_size)) {
      throw Unrecordable("it depends on the device's " + query);
    }
  }
}

}  // namespace

std::vector<size_t> objects_in(const std::string& text) {
  std::vector<size_t> objects;
  for (size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at + 1)) {
    objects.push_back(std::stoul(text.substr(at + 1)));
  }
  return objects;
}

Script script_of(Trace trace, Witness witness, const CaseResult& finding, Use use) {
  if (!trace.obstacle.empty()) throw Unrecordable(trace.obstacle);
  Script script{.trace = std::move(trace)};
  if (witness != Witness::met_it) {
    keep_all_checks(script, witness, finding);
  } else if (is_death(finding)) {
    end_at_death(script, use);
  } else {
    keep_failed_check(script.trace);
  }
  for (TracedCheck& check : script.trace.checks) {
    // An attempt may first have asked the device for an argument.
    std::erase_if(check.calls, [&, last = check.calls.back()](size_t call) {
      return call != last && script.trace.calls[call].name == "clGetDeviceInfo";
    });
  }
  choose_calls(script);
  weigh_answers(script, witness);
  return script;
}

}  // namespace clq
