import { expect, test } from "vitest";
import { decodeText } from "../../src/lib/text/decode.ts";

const little = (text: string) => Buffer.from(text, "utf16le");

test.each([
  ["UTF-8", (text: string) => Buffer.from(text)],
  ["UTF-8 with a mark", (text: string) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE", little],
  ["UTF-16LE with a mark", (text: string) => little(`\ufeff${text}`)],
  ["UTF-16BE", (text: string) => little(text).swap16()],
  ["UTF-16BE with a mark", (text: string) => little(`\ufeff${text}`).swap16()],
  ["Windows-1252", (text: string) => Buffer.from(text.replaceAll("€", "\x80"), "latin1")],
])("%s is read, even where the first accent comes late", (_, encode) => {
  const plain = "2026-10-01,Brand,12.50\n";
  for (const text of [plain, "Café,€3,£4\n", `${plain.repeat(10_000)}Été,€3\n`])
    expect(decodeText(encode(text)) === text, text.slice(-20)).toBe(true);
});
