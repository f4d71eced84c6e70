void advance(value* u, const value* laplacian, constant real* p) {
  const real dt = p[0];
  const value a = u[0];
  u[0] = a + dt * (laplacian[0] + a - a * a * a);
}
