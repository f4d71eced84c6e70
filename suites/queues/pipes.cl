// Each kernel moves one packet for each work-item, and marks in `moved` whether it could.
typedef struct {
  int number, square, opposite;
} Packet;

#define I get_global_id(0)

kernel void write_plain(global int* moved, global Packet* packets, write_only pipe Packet p) {
  moved[I] = write_pipe(p, packets + I) == 0;
}

kernel void read_plain(global int* moved, global Packet* packets, read_only pipe Packet p) {
  moved[I] = read_pipe(p, packets + I) == 0;
}

#define RESERVING(name, direction, scope, count, index)                                                   \
  kernel void direction##_##name(global int* moved, global Packet* packets, direction##_only pipe Packet p) { \
    const reserve_id_t reserved = scope##reserve_##direction##_pipe(p, count);                            \
    if (!is_valid_reserve_id(reserved)) return;                                                           \
    moved[I] = direction##_pipe(p, reserved, index, packets + I) == 0;                                    \
    scope##commit_##direction##_pipe(p, reserved);                                                        \
  }

RESERVING(reserved, write, , 1, 0)
RESERVING(reserved, read, , 1, 0)
RESERVING(by_work_group, write, work_group_, get_local_size(0), get_local_id(0))
RESERVING(by_work_group, read, work_group_, get_local_size(0), get_local_id(0))
#ifdef SUB_GROUPS
RESERVING(by_sub_group, write, sub_group_, get_sub_group_size(), get_sub_group_local_id())
RESERVING(by_sub_group, read, sub_group_, get_sub_group_size(), get_sub_group_local_id())
#endif

kernel void counts(global int* out, read_only pipe Packet p) {
  out[0] = get_pipe_num_packets(p);
  out[1] = get_pipe_max_packets(p);
}
