/**
 * Text as editors and spreadsheets save it: UTF-8 or UTF-16 with or without a mark, else Windows-1252.
 * The detection libraries (chardet, jschardet, encoding-sniffer) all misread some UTF-16 that has no mark.
 */
export function decodeText(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0))
    return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0))
    return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Streaming avoids a shortcut in some Node releases that reads this as Latin-1 and loses the euro sign.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}
