/** A list of nodes (u, v) with their weights, which keeps its memory when it is cleared. */
export class Nodes {
  count = 0;
  u = new Float64Array(256);
  v = new Float64Array(256);
  weights = new Float64Array(256);

  clear(): this {
    this.count = 0;
    return this;
  }

  add(u: number, v: number, weight: number): void {
    const at = this.count++;
    if (at === this.u.length) this.grow();
    this.u[at] = u;
    this.v[at] = v;
    this.weights[at] = weight;
  }

  private grow(): void {
    [this.u, this.v, this.weights] = [this.u, this.v, this.weights].map(doubled);
  }
}

function doubled(numbers: Float64Array): Float64Array<ArrayBuffer> {
  const longer = new Float64Array(2 * numbers.length);
  longer.set(numbers);
  return longer;
}
