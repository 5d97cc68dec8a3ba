import type { Random } from "../src/lib/random.ts";

export const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

export function poisson(mean: number, random: Random): number {
  let count = 0;
  const wait = () => -Math.log(1 - random());
  for (let time = wait(); time < mean; time += wait()) count += 1;
  return count;
}
