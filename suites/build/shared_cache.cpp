// A driver's cache of kernels on disk, as several processes use it.
#include <list>

#include "header_files.hpp"
#include "inputs.hpp"
#include "other_processes.hpp"

namespace clq {

// The ranks of a parallel job all start at once, and build the same programs into one cache. A driver that writes its
// files in place lets one read half of another's, and a key that leaves something out outlives the process.
PROBE({.id = "build.cache-shared-by-processes",
       .summary =
           "Processes that build like programs at once, and a later one after a change, each get their own kernels",
       .spec = api_spec("clBuildProgram"),
       .rule = "A program is built from its own source, options and headers; no cache may change the result.",
       .uses = {"clBuildProgram", "include"},
       .builds_on = {"build.define-options", "build.changed-header-is-read"}},
      Cases<int>{{"processes=3", 3}, {.id = "processes=8", .param = 8, .thorough_only = true}}) {
  TRIGGER {
    cases.each([&](int processes) {
      // The folder's name is new, so no cache has seen these programs.
      const auto folder = plain_folder();
      const auto by_option = [&](int variant) {
        const cl_int value = 100 + variant;
        return Errand{stores_value, text("-I ", folder.string(), " -D VALUE=", value), value};
      };
      const auto by_header = [&](cl_int value) {
        return Errand{"#include \"value.h\"\n" + stores_value, "-I " + folder_with_header(folder, value), value};
      };
      std::list<OtherProcess> at_once;
      at_once.emplace_back(gpu, std::vector{by_option(0), by_header(1)});
      for (int rank = 1; rank < processes; ++rank)
        at_once.emplace_back(gpu, std::vector{by_option(0), by_option(rank)});
      for_input("processes that run at once", [&] {
        for (OtherProcess& process : at_once) process.expect_errands_done();
      });

      std::vector<Errand> later{by_header(2)};
      for (int variant = 0; variant <= processes; ++variant) later.push_back(by_option(variant));
      for_input("a later process", [&] { OtherProcess(gpu, later).expect_errands_done(); });
    });
  }
}

}  // namespace clq
