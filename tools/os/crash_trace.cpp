// Reads what each system's half writes: a line for each frame, with a tab between its place and its symbol.
#include "crash_trace.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <fstream>
#include <memory>

namespace clq {
namespace {

constexpr size_t most_symbol_bytes = 200;

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : symbol;
}

}  // namespace

std::string read_crash_trace(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::string trace;
  std::string place;
  std::string symbol;
  for (int frame = 0; std::getline(lines, place, '\t') && std::getline(lines, symbol); ++frame) {
    trace += "#" + std::to_string(frame) + " " + place;
    if (!symbol.empty()) trace += " in " + demangled(symbol).substr(0, most_symbol_bytes);
    trace += "\n";
  }
  return trace;
}

}  // namespace clq
