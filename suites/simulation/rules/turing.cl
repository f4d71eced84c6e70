void advance(value* u, const value* laplacian, constant real* p) {
  const real dt = p[0], diffusion_a = p[1], diffusion_b = p[2], rate = p[3];
  const value a = u[0], b = u[1];
  u[0] = a + dt * (rate * (16.0f - a * b) + diffusion_a * laplacian[0]);
  u[1] = b + dt * fmax(-b, rate * (a * b - b - 12.0f) + diffusion_b * laplacian[1]);
}
