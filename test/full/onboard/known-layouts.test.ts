import { describe } from "vitest";
import { layoutSuite } from "../../suites/layouts.ts";
import { drafted } from "../../support/drafting.ts";

describe("known layouts, as files", () => layoutSuite(drafted));
