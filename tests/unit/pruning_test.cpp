#include "pruning.hpp"

#include "catch.hpp"

namespace {

const std::string pruning_sample = R"cl(#ifndef GUARD
#define GUARD
#define SCALE 2  // "unused" is named here, and in no code.
#define UNUSED_MACRO(x) \
  unused(x)
typedef struct { int a; } Used;
typedef struct { int b; } Idle;
enum { RED, GREEN };
constant int table[] = {1, 2};
int unused(Idle idle) { return table[idle.b]; }
int pasted_name(void) { return '}'; }
int helper(Used used) { return used.a * SCALE + GREEN; }
#endif
kernel void other(global int* o) { *o = unused((Idle){1}); }
__attribute__((reqd_work_group_size(1, 1, 1))) kernel void k(global Used* o) { o->a = helper(*o); }
)cl";

bool holds_part(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

}  // namespace

TEST_CASE("pruning keeps one kernel and what it names") {
  const std::string left = clq::pruned(pruning_sample, [](auto& source) { return holds_part(source, "void k("); });
  for (const char* part : {"SCALE 2", "} Used;", "enum", "int helper"}) CHECK(holds_part(left, part));
  for (const char* part : {"unused", "Idle", "table", "other", "pasted_name"}) CHECK_FALSE(holds_part(left, part));
}

TEST_CASE("pruning keeps what is needed though nothing names it") {
  const std::string left = clq::pruned(
      pruning_sample, [](auto& source) { return holds_part(source, "void k(") && holds_part(source, "pasted_name"); });
  CHECK(holds_part(left, "pasted_name"));
  CHECK_FALSE(holds_part(left, "table"));
}

TEST_CASE("pruning returns only a source that was accepted") {
  CHECK(clq::pruned(pruning_sample, [](auto&) { return false; }) == pruning_sample);
}

TEST_CASE("pruning bears a source that is cut anywhere") {
  for (size_t length = 1; length < pruning_sample.size(); ++length) {
    const std::string cut = pruning_sample.substr(0, length);
    CHECK(clq::pruned(cut, [](auto&) { return true; }).size() <= 2 * length);
  }
}
