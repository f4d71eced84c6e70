void advance(value* u, const value* laplacian, constant real* p) {
  const real dt = p[0];
  u[0] = u[0] + dt * laplacian[0];
}
