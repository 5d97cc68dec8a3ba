import { expect, test } from "vitest";
import { ROOT, runCli } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

test.each(["larkspur", "tidewater", "quillby"])(
  "500 generated cases for %s give no wrong answer",
  { timeout: 300_000 },
  async (client) => {
    const args = [
      "golden",
      "generate",
      "--contracts",
      `${ROOT}contracts`,
      "--golden",
      scratch(),
      "--client",
      client,
      "--count",
      "500",
      "--today",
      "2025-09-17",
    ];
    expect(await runCli(args)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Wrote 507 cases.*Findings: 0\./),
    });
  },
);
