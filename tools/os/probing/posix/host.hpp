// NOLINTBEGIN(misc-definitions-in-headers): host.cpp alone includes it
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <malloc/malloc.h>
#include <pthread.h>
#else
#include <malloc.h>
#endif

namespace clq {

#ifdef __APPLE__

std::ptrdiff_t heap_bytes() { return std::ptrdiff_t(mstats().bytes_used); }

std::function<bool()> test_of_running() {
  return [thread = pthread_mach_thread_np(pthread_self())] {
    thread_basic_info state{};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    thread_info(thread, THREAD_BASIC_INFO, reinterpret_cast<thread_info_t>(&state), &count);
    return state.run_state == TH_STATE_RUNNING;
  };
}

MemoryCeiling::MemoryCeiling(size_t) {}
MemoryCeiling::~MemoryCeiling() = default;

static std::string own_program() {
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
}

static char** own_variables() { return *_NSGetEnviron(); }

#else

std::ptrdiff_t heap_bytes() {
  const auto heap = mallinfo2();
  return std::ptrdiff_t(heap.uordblks + heap.hblkhd);
}

std::function<bool()> test_of_running() {
  if (!std::filesystem::exists("/proc/thread-self/stat")) return nullptr;
  return [path = std::filesystem::canonical("/proc/thread-self/stat")] {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line.find(") R ") != std::string::npos;
  };
}

static rlim_t limit_data_to(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  const rlimit changed{bytes, limit.rlim_max};
  setrlimit(RLIMIT_DATA, &changed);
  return limit.rlim_cur;
}

MemoryCeiling::MemoryCeiling(size_t headroom) {
  std::ifstream sizes("/proc/self/statm");
  size_t pages = 0;
  constexpr int data_field = 6;
  for (int field = 1; field <= data_field; ++field) sizes >> pages;
  const size_t ceiling = pages * page_bytes() + headroom;
  earlier_limit_ = limit_data_to(ceiling);
  if (earlier_limit_ < ceiling) limit_data_to(earlier_limit_);
}

MemoryCeiling::~MemoryCeiling() { limit_data_to(earlier_limit_); }

static std::string own_program() { return "/proc/self/exe"; }

static char** own_variables() { return environ; }

#endif

size_t page_bytes() { return sysconf(_SC_PAGESIZE); }

void* page_before_gap() {
  void* pages = mmap(nullptr, 2 * page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  return pages != MAP_FAILED && mprotect(pages, page_bytes(), PROT_READ | PROT_WRITE) == 0 ? pages : nullptr;
}

std::string output_during(const std::function<void()>& action, const std::filesystem::path& file) {
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  const int opened = open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  dup2(opened, STDOUT_FILENO);
  action();
  std::fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(opened);
  std::ifstream printed(file);
  return {std::istreambuf_iterator<char>(printed), {}};
}

std::function<std::string()> start_own_program(const std::string& flag, const std::filesystem::path& file) {
  std::array words{own_program(), flag, file.string()};
  std::array<char*, words.size() + 1> pointers{words[0].data(), words[1].data(), words[2].data()};
  pid_t child = 0;
  if (posix_spawn(&child, pointers[0], nullptr, nullptr, pointers.data(), own_variables()) != 0) return nullptr;
  return [child] {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? "its end by signal " + std::to_string(WTERMSIG(status)) : "its exit";
  };
}

void leave_at_once(int code) { _exit(code); }

}  // namespace clq
// NOLINTEND(misc-definitions-in-headers)
