// Copy an image's pixels at offset 0 of a staging buffer, and move the bytes with clEnqueueCopyBuffer.
// Probes: images.copy-to-and-from-buffer

// Before
cl_int copy_out(cl_command_queue queue, cl_mem image, const size_t origin[3], const size_t box[3], cl_mem buffer,
                size_t offset) {
  return clEnqueueCopyImageToBuffer(queue, image, buffer, origin, box, offset, 0, NULL, NULL);
}

// After
// `stage` has room for the whole image, and the queue is in order. For the other direction, copy the bytes to the
// start of `stage`, and call clEnqueueCopyBufferToImage with an offset of 0.
cl_int copy_out(cl_command_queue queue, cl_mem image, const size_t origin[3], const size_t box[3], cl_mem buffer,
                size_t offset, cl_mem stage) {
  size_t pixel_bytes;
  cl_int error = clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes, NULL);
  if (!error) error = clEnqueueCopyImageToBuffer(queue, image, stage, origin, box, 0, 0, NULL, NULL);
  if (error) return error;
  return clEnqueueCopyBuffer(queue, stage, buffer, 0, offset, box[0] * box[1] * box[2] * pixel_bytes, 0, NULL, NULL);
}
