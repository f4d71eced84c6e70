#include "function_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "literals.hpp"
#include "text.hpp"
#include "verdict_text.hpp"

namespace clq {
namespace {

using ArgumentForm = TracedArgument::Form;

// What the kernel's source calls a parameter. Empty where macros hide that.
std::string parameter_name(const std::string& source, const std::string& kernel, size_t index) {
  const std::string opening = "void " + kernel + "(";
  const size_t start = source.find(opening);
  if (start == std::string::npos) return "";
  const std::string list = source.substr(start + opening.size(), source.find(')', start) - start - opening.size());
  const auto parameters = split(list, ',');
  if (index >= parameters.size()) return "";
  const std::string parameter(parameters[index]);
  std::smatch name;
  return std::regex_search(parameter, name, std::regex(R"([\w*][ *]+([a-z]\w*)\s*$)")) ? name.str(1) : "";
}

class BodyPrinter {
 public:
  explicit BodyPrinter(const Script& script) : script_(script), calls_(script.trace.calls) {
    for (const size_t call : script.calls) {
      for (const TracedArgument& argument : calls_[call].arguments) {
        for (const size_t object : objects_in(argument.text)) used_.insert(object);
      }
      note_parameter(call);
    }
    if (mentions("context")) new_name("context");
  }

  std::string body() {
    for (const size_t call : script_.calls) {
      print_call(call);
      print_checks(call);
    }
    if (!has_returned_) {
      text_ += script_.fatal_call ? wait_for_fatal_launch() + print_line("observed an answer\n") : "";
      text_ += "  return true;\n";
    }
    return requirement_lines(script_) + opening_lines() + text_;
  }

 private:
  // A kernel crashes in a thread of the driver, before its launch has returned in one run and after that in the next.
  std::string wait_for_fatal_launch() const {
    const TracedCall& fatal = calls_[*script_.fatal_call];
    const bool may_never_start = std::ranges::count(calls_, "clCreateUserEvent", &TracedCall::name) > 0;
    if (fatal.name != "clEnqueueNDRangeKernel" || script_.may_fail_last || may_never_start) return "";
    return body_line(fmt::format("clFinish({});", with_names(fatal.arguments[0].text)));
  }

  bool mentions(const std::string& given) const {
    const std::regex word("\\b" + given + "\\b");
    return std::ranges::any_of(script_.calls, [&](size_t call) {
      return std::ranges::any_of(calls_[call].arguments, [&](const TracedArgument& argument) {
        return std::regex_search(argument.text, word);
      });
    });
  }

  std::string opening_lines() const {
    std::string lines;
    if (mentions("platform"))
      lines += "  cl_platform_id platform = device_info<cl_platform_id>(device, CL_DEVICE_PLATFORM);\n";
    if (uses_code_ || mentions("context")) lines += "  cl_int code = CL_SUCCESS;\n";
    if (mentions("context")) {
      lines +=
          "  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code);\n  CHECK(code);\n";
    }
    return lines;
  }

  const TracedCall* maker_of(const TracedArgument& argument) const {
    const std::vector<size_t> objects = objects_in(argument.text);
    return objects.empty() ? nullptr : &calls_[objects[0] / 2];
  }

  // A kernel's arguments are named after its parameters.
  void note_parameter(size_t index) {
    const TracedCall& call = calls_[index];
    const TracedCall* kernel = call.name == "clSetKernelArg" ? maker_of(call.arguments[0]) : nullptr;
    const TracedCall* program = kernel && kernel->name == "clCreateKernel" ? maker_of(kernel->arguments[0]) : nullptr;
    if (!program || program->name != "clCreateProgramWithSource") return;
    const Bytes& source = program->arguments[2].bytes;
    const std::string name = parameter_name(
        {source.begin(), source.end()}, replace_all(kernel->arguments[1].text, "\"", ""), call.arguments[1].numbers[0]);
    if (name.empty()) return;
    prefixes_.emplace(index, name + "_");
    for (const size_t object : objects_in(call.arguments[3].text)) {
      if (calls_[object / 2].made_name != name) prefixes_.emplace(object / 2, name + "_");
    }
  }

  std::string new_name(const std::string& wanted) {
    const int count = ++name_counts_[wanted];
    return count == 1 ? wanted : wanted + std::to_string(count);
  }

  std::string name_in(size_t call, const std::string& wanted) { return new_name(prefixes_[call] + wanted); }

  std::string with_names(const std::string& text) const {
    std::vector<size_t> objects = objects_in(text);
    std::ranges::sort(objects, std::greater());  // "@1" is also the start of "@12".
    std::string named = text;
    for (const size_t object : objects) named = replace_all(named, object_reference(object), names_.at(object));
    return named;
  }

  const TracedCheck* check_of(size_t call, TracedCheck::Subject subject) const {
    const auto found = std::ranges::find_if(script_.trace.checks, [&](const TracedCheck& check) {
      return check.subject == subject && std::ranges::count(check.calls, call) > 0;
    });
    return found == script_.trace.checks.end() ? nullptr : &*found;
  }

  std::string declare_room(size_t call, size_t place) {
    const TracedArgument& argument = calls_[call].arguments[place];
    const TracedCheck* check = check_of(call, TracedCheck::Subject::numbers);
    const bool is_judged = check && check->argument == place;
    const Scalar scalar = is_judged ? check->scalar : Scalar::u8;
    std::string name = new_name(is_judged ? "observed" : argument.name);
    if (is_judged) observed_ = name;
    const size_t count = std::max<size_t>((argument.size + size_of(scalar) - 1) / size_of(scalar), 1);
    if (argument.type.empty()) {
      text_ += fmt::format("  static {} {}[{}];\n", host_type(scalar), name, count);
    } else {
      text_ += fmt::format("  {} {}[{}] = {{}};\n", argument.type, name, argument.numbers[0]);
    }
    return name;
  }

  // Prints the variable that the argument needs, if any, and gives what to pass.
  std::string pass(size_t call, size_t place) {
    const TracedArgument& argument = calls_[call].arguments[place];
    if (argument.form == ArgumentForm::expression) return with_names(argument.text);
    if (argument.form == ArgumentForm::room) return declare_room(call, place);
    if (argument.form == ArgumentForm::error_code) return "&code";
    const bool is_contents = argument.form == ArgumentForm::data || argument.form == ArgumentForm::value;
    std::string name = is_contents ? name_in(call, argument.name) : new_name(argument.name);
    switch (argument.form) {
      case ArgumentForm::list:
        text_ += body_line(fmt::format("{} {}[] = {{{}}};", argument.type, name, with_names(argument.text)));
        return name;
      case ArgumentForm::structure:
        text_ += fmt::format("  {} {} = {{}};\n", argument.type, name);
        for (const std::string_view member : split(argument.text, ';')) {
          if (!member.empty()) text_ += fmt::format("  {}.{};\n", name, with_names(std::string(member)));
        }
        return "&" + name;
      case ArgumentForm::source:
        text_ += fmt::format("\n  const char* {} ={}{};\n", name,
                             std::ranges::count(argument.bytes, '\n') > 0 && argument.bytes[0] != '\n' ? "\n" : " ",
                             source_literal(std::string(argument.bytes.begin(), argument.bytes.end())));
        return "&" + name;
      case ArgumentForm::new_event:
        text_ += fmt::format("  cl_event {} = nullptr;\n", name);
        names_[event_made_by(call)] = name;
        return "&" + name;
      default:
        return declare_data(argument, name);
    }
  }

  std::string declare_data(const TracedArgument& argument, const std::string& name) {
    if (argument.form == ArgumentForm::value && argument.bytes.size() == size_of(argument.scalar)) {
      text_ += fmt::format("  const {} {} = {};\n", host_type(argument.scalar), name,
                           number_literal(argument.scalar, argument.bytes, 0));
      return "&" + name;
    }
    text_ += within_bounds(array_lines(name, argument.scalar, argument.bytes));
    return name;
  }

  std::string within_bounds(const std::string& data_lines) {
    constexpr long most_data_lines = 300;
    data_lines_ += std::ranges::count(data_lines, '\n');
    if (data_lines_ > most_data_lines) throw Unrecordable("it has too much data to list");
    return data_lines;
  }

  std::string invocation(size_t index) {
    const TracedCall& call = calls_[index];
    std::vector<std::string> passed;
    for (size_t place = 0; place < call.arguments.size(); ++place) passed.push_back(pass(index, place));
    for (size_t place = 0; place < passed.size(); ++place) {
      const TracedArgument& argument = call.arguments[place];
      const bool is_array =
          (argument.form == ArgumentForm::data || argument.form == ArgumentForm::room) && argument.type.empty();
      const size_t size = argument.form == ArgumentForm::room ? argument.size : argument.bytes.size();
      const bool follows_its_size = place > 0 && size > 0 && passed[place - 1] == std::to_string(size);
      if (is_array && follows_its_size && !call.name.ends_with("Image") && !call.name.ends_with("Rect")) {
        passed[place - 1] = "sizeof " + passed[place];
      }
    }
    if (call.name == "clSetKernelArg" && passed[3].starts_with('&')) {
      const bool is_whole = call.arguments[3].form == ArgumentForm::value || passed[2] == std::to_string(sizeof(void*));
      if (is_whole) passed[2] = "sizeof " + passed[3].substr(1);
    }
    return fmt::format("{}({})", call.name, fmt::join(passed, ", "));
  }

  // Calls that are judged by their first error leave it in `code`, and the later ones are then not made.
  const std::vector<size_t>* chain_of(size_t call) const {
    if (const TracedCheck* check = check_of(call, TracedCheck::Subject::code)) return &check->calls;
    return std::ranges::count(script_.may_refuse, call) > 0 ? &script_.may_refuse : nullptr;
  }

  std::string need_to_fail(size_t call) const {
    for (const TracedNeed& need : script_.trace.needs) {
      if (need.kind == TracedNeed::Kind::failed_call && need.call == call) return need.text;
    }
    const bool is_premise = calls_[call].has_failed() && calls_[call].attempt == 0 && !chain_of(call);
    return is_premise ? calls_[call].name + " was meant to fail" : "";
  }

  void print_call(size_t index) {
    const TracedCall& call = calls_[index];
    const std::vector<size_t>* chain = chain_of(index);
    const bool is_inside_chain = is_in_chain_;
    is_in_chain_ = chain ? index != chain->back() : is_in_chain_;
    if (is_inside_chain && !chain) return;
    if ((chain && !is_inside_chain) || (index == script_.fatal_call && !chain)) text_ += "\n";
    const std::string invoked = invocation(index);
    if (index == script_.fatal_call) {
      const TracedCheck* check = check_of(index, TracedCheck::Subject::code);
      text_ += print_line(fmt::format("expected {} from {}\n", check ? allowed_words(*check) : "an answer", call.name));
    }
    const std::string premise = need_to_fail(index);
    const bool must_succeed = !chain && !call.has_failed() && !(index == script_.fatal_call && script_.may_fail_last);
    const std::string condition = is_inside_chain ? "if (code == CL_SUCCESS) " : "";
    if (!call.made_type.empty()) {
      print_creation(index, condition, invoked);
      if (must_succeed) text_ += "  CHECK(code);\n";
    } else if (must_succeed) {
      text_ += body_line("CHECK(" + invoked + ");");
    } else if (chain || !premise.empty()) {
      uses_code_ = true;
      text_ += body_line(condition + "code = " + invoked + ";");
    } else {
      text_ += body_line(invoked + ";");
    }
    if (!premise.empty()) text_ += body_line(fmt::format("require(code != CL_SUCCESS, {});", string_literal(premise)));
    if (chain == &script_.may_refuse && !is_in_chain_) {
      text_ +=
          "  if (code != CL_SUCCESS) {\n    std::cout << \"expected an answer, observed \" << name_of(code) << "
          "'\\n';\n";
      text_ += "    return true;\n  }\n";
    }
  }

  void print_creation(size_t index, const std::string& condition, const std::string& invoked) {
    const TracedCall& call = calls_[index];
    uses_code_ = true;
    if (!used_.contains(object_made_by(index))) {
      text_ += body_line(condition + invoked + ";");
      return;
    }
    const std::string& name = names_[object_made_by(index)] = name_in(index, call.made_name);
    if (condition.empty()) {
      text_ += body_line(fmt::format("{} {} = {};", call.made_type, name, invoked));
    } else {
      text_ += fmt::format("  {} {} = nullptr;\n", call.made_type, name);
      text_ += body_line(fmt::format("{}{} = {};", condition, name, invoked));
    }
  }

  // A call that may not return has said what it expects already.
  std::string opening_of(const TracedCheck& check) const {
    if (check.calls.back() == script_.fatal_call) return "observed ";
    std::vector<std::string> names;
    for (const size_t call : check.calls) names.push_back(calls_[call].name);
    const std::string subject = names.size() <= 2 ? fmt::to_string(fmt::join(names, " or ")) : "one of these calls";
    return fmt::format("expected {} from {}, observed ", allowed_words(check), subject);
  }

  TracedCheck with_query_named(TracedCheck check) const {
    const auto& arguments = calls_[check.calls[0]].arguments;
    if (check.what != "the answer" || arguments[check.argument].name != "answer") return check;
    check.what = arguments[check.argument - 2].text;
    return check;
  }

  void print_checks(size_t call) {
    std::vector<const TracedCheck*> checks;
    for (const TracedCheck& check : script_.trace.checks) {
      if (check.calls.back() == call) checks.push_back(&check);
    }
    for (const TracedCheck* check : checks) {
      const bool is_code = check->subject == TracedCheck::Subject::code;
      const TracedCall& judged = calls_[call];
      const VerdictText verdict = is_code ? code_verdict(*check, opening_of(*check))
                                          : numbers_verdict(with_query_named(*check), observed_, new_name("expected"));
      text_ += (is_code ? "" : "\n") + within_bounds(verdict.lines);
      if (check->expects_success() && (judged.name == "clBuildProgram" || judged.name == "clCompileProgram")) {
        text_ +=
            fmt::format("  if (code != CL_SUCCESS) print_log({}, device);\n", with_names(judged.arguments[0].text));
      }
      has_returned_ = call == script_.calls.back() && check == checks.back();
      text_ += body_line(has_returned_ ? "return " + verdict.healthy + ";"
                                       : "if (!(" + verdict.healthy + ")) return false;");
    }
  }

  const Script& script_;
  const std::vector<TracedCall>& calls_;
  std::set<size_t> used_;                   // The objects that a later call names.
  std::map<size_t, std::string> names_;     // By object.
  std::map<size_t, std::string> prefixes_;  // By call.
  std::map<std::string, int> name_counts_;
  std::string observed_;
  std::string text_;
  long data_lines_ = 0;
  bool uses_code_ = false;
  bool is_in_chain_ = false;
  bool has_returned_ = false;
};

}  // namespace

std::string function_body(const Script& script) { return BodyPrinter(script).body(); }

}  // namespace clq
