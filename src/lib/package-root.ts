import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const rootAbove = (dir: string): string => (existsSync(join(dir, "package.json")) ? dir : rootAbove(dirname(dir)));

/** Where the files that ship beside the code are, whether it runs from the sources or from the build. */
export const PACKAGE_ROOT = rootAbove(dirname(fileURLToPath(import.meta.url)));
