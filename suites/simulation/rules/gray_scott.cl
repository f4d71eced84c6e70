void advance(value* u, const value* laplacian, constant real* p) {
  const real diffusion_a = p[0], diffusion_b = p[1], feed = p[2], kill = p[3];
  const value a = u[0], b = u[1], reaction = a * b * b;
  u[0] = a + (diffusion_a * laplacian[0] - reaction + feed * (1.0f - a));
  u[1] = b + (diffusion_b * laplacian[1] + reaction - (feed + kill) * b);
}
