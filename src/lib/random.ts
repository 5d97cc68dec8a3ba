import { createHash } from "node:crypto";

export type Random = () => number;

/** Numbers from 0 to 1 that are the same every time for the same seed. */
export function randomFor(...seed: (string | number)[]): Random {
  let state = createHash("md5").update(seed.join("|")).digest().readUInt32LE() || 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
