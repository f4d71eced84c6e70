// The plan that this process was given, the devices that it meets, and its journal. All of it is safe under threads.
#pragma once

#include <mutex>

#include "calls.hpp"
#include "hook_messages.hpp"

namespace stand_in {

using namespace hooks;
using clq::Fingerprint;
using clq::FixId;
using clq::Happening;

// State that is never destroyed, since a program may still call while it exits.
template <class T>
class Shared {
 public:
  template <class Action>
  static auto use(const Action& action) {
    Shared& shared = the_one();
    const std::scoped_lock lock(shared.mutex_);
    return action(shared.value_);
  }

 private:
  static Shared& the_one() {
    static Shared& shared = *new Shared;
    return shared;
  }

  std::mutex mutex_;
  T value_;
};

const clq::HookPlan& plan();

// Only the first of equal notes is written.
void note(const clq::HookNote& what);

using Devices = std::vector<cl_device_id>;

// None, for an object that is not valid.
Devices devices_of(cl_platform_id platform);
Devices devices_of(cl_context context);
Devices devices_of(cl_command_queue queue);
Devices devices_of(cl_program program);
Devices devices_of(cl_event event);
Devices devices_of(cl_mem memory);

Fingerprint fingerprint_of(cl_device_id device);

bool is_needed_anywhere(const FixId& fix);

// The first of these devices that needs the fix.
std::optional<Fingerprint> needing(const FixId& fix, const Devices& devices);

}  // namespace stand_in
