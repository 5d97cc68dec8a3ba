import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** One temporary folder for the whole run, so that what workers share and never close is still removed. */
export default function setup() {
  const dir = mkdtempSync(join(tmpdir(), "plumbline-"));
  // The full suite may run Postgres as another user.
  chmodSync(dir, 0o755);
  process.env.TMPDIR = dir;
  return () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}
