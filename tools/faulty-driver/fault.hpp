// Declares a fault. Faults are made of hooks.
#pragma once

#include <filesystem>
#include <string>

#include "compiler.hpp"

namespace faulty {

using namespace hooks;

// A file that outlives the process, for faults that remember. It lies beside the link that named them.
std::filesystem::path memory_file();

bool declare_fault(const std::string& name, void (*plant)());

// Plants a declared fault: profiles are made of others.
void plant(const std::string& name);

}  // namespace faulty

#define FAULTY_PASTE(a, b) a##b
#define FAULTY_DECLARE(number, name)                                                                     \
  static void FAULTY_PASTE(plant_, number)();                                                            \
  static const bool FAULTY_PASTE(declared_, number) = declare_fault(name, FAULTY_PASTE(plant_, number)); \
  static void FAULTY_PASTE(plant_, number)()
#define FAULT(name) FAULTY_DECLARE(__COUNTER__, name)
