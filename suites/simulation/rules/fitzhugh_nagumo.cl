void advance(value* u, const value* laplacian, constant real* p) {
  const real dt = p[0], epsilon = p[1], delta = p[2], a0 = p[3], a1 = p[4];
  const value a = u[0], b = u[1];
  u[0] = a + dt * (a - a * a * a - b + laplacian[0]);
  u[1] = b + dt * (epsilon * (a - a1 * b - a0) + delta * laplacian[1]);
}
