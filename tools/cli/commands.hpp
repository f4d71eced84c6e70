// The commands, apart from how their arguments are parsed. Each throws InputError for what the user can mend.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "whole_run.hpp"

namespace clq {

enum class ListFormat { plain, json, markdown };

ExitCode devices_command(const std::vector<std::string>& drivers, ListFormat format);
ExitCode recorded_claims_command(const std::filesystem::path& matrices);
ExitCode list_command(const std::vector<Suite>& suites, ListFormat format);
ExitCode list_fixes_command();
ExitCode explain_command(const ProbeId& id, bool as_program);
ExitCode baseline_command(const std::filesystem::path& matrix, const std::filesystem::path& folder);

}  // namespace clq
