// Parents of one work-item. Each leaves the last code of an enqueue that failed in out[0], and results after it.
#define QUEUE get_default_queue()
#define CHECK(call) do { const int code = call; if (code != CLK_SUCCESS) out[0] = code; } while (0)

#define WITH_FLAG(name, flag)                                                                     \
  kernel void name(global int* out) {                                                             \
    CHECK(enqueue_kernel(QUEUE, flag, ndrange_1D(4), ^{ out[1 + get_global_id(0)] = 10 + get_global_id(0); })); \
  }
WITH_FLAG(no_wait, CLK_ENQUEUE_FLAGS_NO_WAIT)
WITH_FLAG(wait_work_group, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP)

// The child sees what the parent stores after it has been enqueued.
kernel void wait_kernel(global int* out) {
  CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), ^{ out[1 + get_global_id(0)] += 10; }));
  for (int n = 0; n < 4; ++n) out[1 + n] = n;
}

// A block holds copies, as they were when it was made.
kernel void captures(global int* out) {
  for (int n = 0; n < 4; ++n) {
    const char narrow = n;
    const int4 wide = (int4)(0, 0, 0, 10);
    CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1 + n] = narrow + wide.w; }));
  }
}

kernel void local_arguments(global int* out) {
  void (^reversed)(local void*, local void*) = ^(local void* first, local void* second) {
    const int i = get_local_id(0);
    ((local int*)first)[3 - i] = 3 - i;
    ((local int*)second)[3 - i] = 10;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[1 + i] = ((local int*)first)[i] + ((local int*)second)[i];
  };
  if (get_kernel_work_group_size(reversed) == 0 || get_kernel_preferred_work_group_size_multiple(reversed) == 0) return;
  CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), reversed, 16u, 16u));
}

kernel void range_2d(global int* out) {
  const size_t offsets[] = {10, 7}, sizes[] = {2, 2}, group[] = {1, 1};
  CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(offsets, sizes, group), ^{
    out[1 + get_global_linear_id()] = get_global_id(0) + 2 * (get_global_id(1) - 7);
  }));
}

kernel void range_3d(global int* out) {
  const size_t sizes[] = {1, 2, 2};
  CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_3D(sizes), ^{
    out[1 + get_global_linear_id()] = 7 + get_work_dim() + get_global_id(1) + 2 * get_global_id(2);
  }));
}

// The child that is enqueued first waits, through a marker, for a user event. The second waits for the first.
kernel void events(global int* out) {
  clk_event_t gate = create_user_event(), marked, first;
  if (!is_valid_event(gate)) {
    out[0] = CLK_EVENT_ALLOCATION_FAILURE;
    return;
  }
  CHECK(enqueue_marker(QUEUE, 1, &gate, &marked));
  if (out[0] == 0) {
    CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), 1, &marked, &first,
                         ^{ out[1 + get_global_id(0)] = get_global_id(0) + 5; }));
    release_event(marked);
  }
  if (out[0] == 0) {
    retain_event(first);
    release_event(first);
    CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), 1, &first, 0,
                         ^{ out[1 + get_global_id(0)] += 5; }));
    release_event(first);
  }
  set_user_event_status(gate, CL_COMPLETE);
  release_event(gate);
}

void descend(global int* out, int level) {
  out[1 + level] = 10 + level;
  if (level < 3) CHECK(enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ descend(out, level + 1); }));
}

// The parent is not complete until its children's children are.
kernel void nested(global int* out) { descend(out, 0); }
