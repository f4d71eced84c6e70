// Each is built alone, under the macro of its name.

#ifdef LOCAL_LOAD
kernel void k(global int* out) {
  local int cells[2];
  const size_t id = get_local_id(0);
  cells[id] = id + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int others = *(READ_AS local int*)&cells[1 - id];
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[id] = others;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = cells[id];
}
#endif

#ifdef GLOBAL_LOAD
kernel void k(global int* out, global int* cells) {
  const int old = *(READ_AS global int*)&cells[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  cells[0] = 0;
  out[0] = old;
}
#endif

#ifdef BRANCH_AFTER_BARRIER
kernel void k(global int* out, global const int* in, int skip) {
  if (skip == 1) {
  } else {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[get_global_id(0)]) {
      if ((int)get_local_id(0)) out[0] = get_local_id(0);
    }
  }
}
#endif

#ifdef SWITCH_BETWEEN_BARRIERS
kernel void k(global int* out) {
  local uint flags[8];
  int values[4] = {-2, -5, 4, 10};
  flags[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  switch ((uint)get_local_id(0) & 7) {
    case 0:
    case 1:
    case 2:
    case 3:
    case 4:
      atomic_or(&flags[0], 1);
    case 5:
      out[get_global_id(0)] = values[1];
    case 6:
    case 7:
      break;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  values[0] = flags[0];
}
#endif

#ifdef BARRIERS_IN_LOOP
kernel void k(global int* out) {
  local uint cells[4];
  cells[get_local_id(0)] = 0;
  for (int step = 1; step < 8; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!cells[0]) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (2 * step < (uint)get_local_id(0)) cells[0] = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_global_id(0)] = 1;
}
#endif

#ifdef GUARDED_LOOP
kernel void k(global uchar* out, global const uint* in) {
  uint sum = 1;
  if ((uchar)in[1]) {
    for (uint i = 0; i < 3; i += 1) sum += (int)get_local_id(0) ? 1 : i;
  }
  if (sum) out[get_global_id(0)] = 1;
}
#endif

#ifdef SCAN_AFTER_BARRIER
kernel void k(global uint* out, global const int* in) {
  if (in[0] == 1) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const uint id = get_local_id(0);
  out[get_global_id(0)] = sub_group_scan_inclusive_add(id) - sub_group_scan_exclusive_add(id);
}
#endif

#ifdef SCAN_NEVER_REACHED
kernel void k(global uint* out) {
  local uint cells[1];
  switch ((uint)get_local_id(0)) {
    case 1: {
      uint unused = sub_group_scan_inclusive_add(0u) - sub_group_scan_exclusive_add(0u);
    }
    case 3:
      cells[0] = cells[get_local_id(0)];
  }
  out[0] = 1;
}
#endif

#ifdef SCAN_AFTER_RETURN
kernel void k(global uchar* out, global const int* leaves, global const uchar* skips) {
  long unused = work_group_broadcast(0L, 0);
  if (leaves[0]) return;
  out[get_global_id(0)] = 1;
  if (!skips[0]) work_group_scan_exclusive_add(0u);
}
#endif

#ifdef BUILT_IN_UNDER_MASK
kernel void k(global char* out, global const int* in) {
  if (in[get_global_id(0)]) out[get_global_id(0)] = (char)(clamp((char)1, (char)1, (char)1) + 1);
}
#endif

#ifdef NARROW_PRODUCT
kernel void k(global ushort* out) {
  ushort tens = (ushort)((ushort)((ushort)(get_local_id(0) + 25) / 10) * 10);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tens;
}
#endif

#ifdef TWO_LOCALS
kernel void k(global uint* out, local uint* passed) {
  local uint declared[2];
  const size_t id = get_local_id(0);
  passed[id] = 1 + id;
  declared[id] = 10 + id;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[1 - id] = passed[1 - id] + declared[1 - id];
}
#endif

#ifdef BARRIERS_IN_ONE_BRANCH
kernel void k(global uint* out, int exchanges) {
  local uint cells[4];
  cells[get_local_id(0)] = 7;
  if (exchanges) {
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = cells[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    cells[get_local_id(0)] = 0;
  } else {
    cells[get_local_id(0)] = get_local_id(0);
  }
}
#endif

#ifdef STORE_BESIDE_STOP
kernel void k(global int* out, global const int* in) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (in[get_global_id(0)]) {
    if ((uint)get_local_id(0) == 0) STOP;
    out[0] = 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
#endif

#ifdef UNUSED_SCANS
kernel void k(global uint* out) {
  uint unused = sub_group_scan_inclusive_add(0u) - sub_group_scan_exclusive_add(0u);
  out[0] = 1;
}
#endif
