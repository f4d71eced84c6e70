#include "process.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <deque>

#include "errors.hpp"
#include "process_group.hpp"
#include "spawning.hpp"

namespace clq {
namespace {

constexpr size_t kept_output = 4096;
constexpr std::chrono::seconds wait_after_kill{5};

uv_stream_t* stream(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

}  // namespace

struct Sending {
  uv_write_t request{};
  std::string text;
};

struct Process::State {
  uv_loop_t loop{};
  uv_process_t child{};
  uv_pipe_t out{}, error{}, channel{};
  uv_timer_t timer{};
  std::array<char, 65536> block{};
  std::deque<Sending> sendings;
  std::string output;
  std::string received;
  std::optional<Ending> ending;
  std::optional<ProcessGroup> group;

  State() {
    uv_loop_init(&loop);
    loop.data = this;
    uv_timer_init(&loop, &timer);
    for (uv_pipe_t* pipe : {&out, &error, &channel}) uv_pipe_init(&loop, pipe, 0);
  }

  ~State() {
    uv_walk(
        &loop, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
  }

  static State& of(const uv_loop_t* loop) { return *static_cast<State*>(loop->data); }

  static void on_exit(uv_process_t* child, int64_t code, int signal) {
    State& state = of(child->loop);
    state.ending = Ending{static_cast<int>(code), signal};
    state.kill();
  }

  void kill() {
    if (group) group->kill();
  }

  static void on_data(uv_stream_t* from, ssize_t size, const uv_buf_t* data) {
    State& state = of(from->loop);
    if (size < 0) {
      uv_read_stop(from);
    } else if (from == stream(state.channel)) {
      state.received.append(data->base, size);
    } else {
      state.output.append(data->base, size);
      state.output.erase(0, state.output.size() - std::min(state.output.size(), kept_output));
    }
  }

  void start_reading(uv_pipe_t& pipe) {
    const auto lend_block = [](uv_handle_t* handle, size_t, uv_buf_t* buffer) {
      *buffer = uv_buf_init(of(handle->loop).block.data(), of(handle->loop).block.size());
    };
    uv_read_start(stream(pipe), lend_block, on_data);
  }

  // The child's end is what counts, not that of its pipes: a stray grandchild may hold those open.
  template <class Condition>
  void run_until(Condition done, std::chrono::milliseconds patience) {
    uv_update_time(&loop);
    uv_timer_start(
        &timer, [](uv_timer_t* expired) { uv_stop(expired->loop); }, patience.count(), 0);
    while (!done() && !ending && uv_is_active(reinterpret_cast<uv_handle_t*>(&timer))) uv_run(&loop, UV_RUN_ONCE);
    if (ending) uv_run(&loop, UV_RUN_NOWAIT);
  }
};

Process::Process(const Command& command) : state_(std::make_unique<State>()) {
  auto arguments = command.arguments;
  auto environment = environment_for(command);
  auto argument_pointers = pointers_to(arguments), environment_pointers = pointers_to(environment);
  const auto piped = [](uv_pipe_t& pipe) {
    return uv_stdio_container_t{static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE),
                                {.stream = stream(pipe)}};
  };
  std::array descriptors{uv_stdio_container_t{UV_IGNORE}, piped(state_->out), piped(state_->error),
                         piped(state_->channel)};
  if (command.shares_our_output) {
    for (const int ours : {fileno(stdout), fileno(stderr)}) descriptors[ours] = {UV_INHERIT_FD, {.fd = ours}};
  }
  const std::string folder = command.folder.string();
  const uv_process_options_t options{.exit_cb = State::on_exit,
                                     .file = argument_pointers[0],
                                     .args = argument_pointers.data(),
                                     .env = environment_pointers.data(),
                                     .cwd = folder.empty() ? nullptr : folder.c_str(),
                                     .flags = UV_PROCESS_DETACHED | UV_PROCESS_WINDOWS_HIDE_CONSOLE,
                                     .stdio_count = descriptors.size(),
                                     .stdio = descriptors.data()};
  if (const int error = uv_spawn(&state_->loop, &state_->child, &options)) {
    throw InputError(fmt::format("cannot start {}: {}", arguments[0], uv_strerror(error)));
  }
  state_->group.emplace(state_->child.pid);
  for (uv_pipe_t* pipe : {&state_->out, &state_->error, &state_->channel}) state_->start_reading(*pipe);
}

// A process that is stuck in the kernel outlasts being killed.
Process::~Process() {
  if (state_->ending) return;
  state_->kill();
  state_->run_until([] { return false; }, wait_after_kill);
}

void Process::send(const std::string& line) {
  Sending& sending = state_->sendings.emplace_back(Sending{.text = line + '\n'});
  const uv_buf_t buffer = uv_buf_init(sending.text.data(), sending.text.size());
  uv_write(&sending.request, stream(state_->channel), &buffer, 1,
           [](uv_write_t* request, int) { State::of(request->handle->loop).sendings.pop_front(); });
}

std::optional<std::string> Process::receive(std::chrono::milliseconds patience) {
  std::string& received = state_->received;
  state_->run_until([&] { return received.find('\n') != std::string::npos; }, patience);
  const size_t end = received.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = received.substr(0, end);
  received.erase(0, end + 1);
  return line;
}

const std::optional<Ending>& Process::ending() const { return state_->ending; }

const std::string& Process::output() const { return state_->output; }

}  // namespace clq
