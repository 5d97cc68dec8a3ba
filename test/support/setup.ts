import { afterAll } from "vitest";
import { removeScratch } from "./scratch.ts";

// Modules are loaded once for all test files. Only set-up files run again for each, so shared hooks belong here.
afterAll(removeScratch);
