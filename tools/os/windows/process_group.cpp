#include "process_group.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "process.hpp"
#include "strays.hpp"
#include "win32.hpp"

namespace clq {

// No process can leave a job. Only we hold it, so it ends with us, however that comes.
static HANDLE new_job_with(HANDLE process) {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, process);
  return job;
}

ProcessGroup::ProcessGroup(int leader) {
  HANDLE process = OpenProcess(PROCESS_SET_QUOTA | PROCESS_TERMINATE, FALSE, leader);
  id_ = reinterpret_cast<std::intptr_t>(new_job_with(process));
  CloseHandle(process);
}

void ProcessGroup::kill() {
  HANDLE job = reinterpret_cast<HANDLE>(std::exchange(id_, 0));
  if (!job) return;
  TerminateJobObject(job, 1);
  CloseHandle(job);
}

// A child is in our own job from its start, before it has been given one.
StrayCatcher::StrayCatcher() { new_job_with(GetCurrentProcess()); }
StrayCatcher::~StrayCatcher() = default;

// A process that crashes exits with its exception's code.
std::string describe(const Ending& ending) {
  static const std::map<DWORD, const char*> names{{0x80000003, "breakpoint"},
                                                  {0xC0000005, "access violation"},
                                                  {0xC0000006, "page error"},
                                                  {0xC000001D, "illegal instruction"},
                                                  {0xC0000094, "integer division by zero"},
                                                  {0xC0000095, "integer overflow"},
                                                  {0xC0000096, "privileged instruction"},
                                                  {0xC00000FD, "stack overflow"},
                                                  {0xC0000135, "missing library"},
                                                  {0xC0000374, "heap corruption"},
                                                  {0xC0000409, "fail fast"},
                                                  {0xE06D7363, "uncaught exception"}};
  const auto code = static_cast<DWORD>(ending.code);
  if (ending.code >= 0 || ending.code == -1) return fmt::format("exit({})", code);
  return fmt::format("0x{:08X} ({})", code, names.contains(code) ? names.at(code) : "exception");
}

}  // namespace clq
