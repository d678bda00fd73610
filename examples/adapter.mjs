// An adapter for `certify check --command`. Replace project() with a call to your own code.
//
//   certify check --command 'node adapter.mjs' --p 0 --p 1 --p 2 --p inf
//   certify check --command 'node adapter.mjs' --set box
//   certify check --command 'node adapter.mjs' --prox --p 1
import { createInterface } from "node:readline";

/** The nearest point to y in the ball, or undefined for a p that is not served. */
function project(y, p, radius) {
  const order = y.map((_, i) => i).sort((i, j) => Math.abs(y[j]) - Math.abs(y[i]));
  const largest = Math.abs(y[order[0]]);
  if (p === 0) {
    const kept = new Set(order.slice(0, radius));
    return y.map((value, i) => (kept.has(i) ? value : 0));
  }
  if (p === 1) {
    // Work with each entry's gap below the largest, so that nothing cancels far from the ball.
    let top = largest;
    let meanGap = 0;
    order.forEach((i, rank) => {
      meanGap += (largest - Math.abs(y[i]) - meanGap) / (rank + 1);
      top = Math.min(top, meanGap + radius / (rank + 1));
    });
    if (top === largest) return y;
    return y.map((value) => Math.sign(value) * Math.max(top - (largest - Math.abs(value)), 0));
  }
  if (p === 2) {
    const length = Math.sqrt(y.reduce((sum, value) => sum + (value / largest) ** 2, 0));
    return largest > radius / length ? y.map((value) => (value / largest / length) * radius) : y;
  }
  if (p === Infinity) return y.map((value) => Math.max(-radius, Math.min(value, radius)));
}

/** The answer to a request of protocol 2, or undefined for a set that is not served. */
function projectOnto({ kind, p, weights, lower, upper }, step, y) {
  if (kind === "box") {
    const at = (bound, i) => (Array.isArray(bound) ? bound[i] : bound);
    return y.map((value, i) => Math.max(at(lower, i), Math.min(value, at(upper, i))));
  }
  // With a step, the request is for the prox of the ball's norm.
  if (kind === "ball" && step !== undefined && p === 1 && !weights) {
    return y.map((value) => Math.sign(value) * Math.max(Math.abs(value) - step, 0));
  }
}

// The protocol: one request a line in, one reply a line out. Infinities come as strings.
const revive = (_, value) => (value === "inf" ? Infinity : value === "-inf" ? -Infinity : value);
for await (const line of createInterface({ input: process.stdin })) {
  const { protocol, id, p, radius, set, step, y } = JSON.parse(line, revive);
  const x = protocol === 1 ? project(y, p, radius) : projectOnto(set, step, y);
  console.log(JSON.stringify(x ? { id, x } : { id, skip: "this set or p is not served" }));
}
