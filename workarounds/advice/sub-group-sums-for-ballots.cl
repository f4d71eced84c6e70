// Count with sub_group_reduce_add and the sub-group scans, in place of a ballot's bits.
// Probes: simulation.sub-group-ballots

// Before
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void rank_positives(global uint* ranks, global uint* counts, global const int* values) {
  const size_t i = get_global_id(0);
  const uint4 ballot = sub_group_ballot(values[i] > 0);
  ranks[i] = sub_group_ballot_exclusive_scan(ballot);
  counts[i] = sub_group_ballot_bit_count(ballot);
}

// After
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// Unlike a ballot, these functions have to be reached by all work-items of the sub-group.
kernel void rank_positives(global uint* ranks, global uint* counts, global const int* values) {
  const size_t i = get_global_id(0);
  const int positive = values[i] > 0;
  ranks[i] = sub_group_scan_exclusive_add(positive);
  counts[i] = sub_group_reduce_add(positive);
}
