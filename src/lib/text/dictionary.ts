import { readFileSync } from "node:fs";
import wordListPath from "word-list";

let words: Buffer | undefined;

/** Whether a lower-case word is in an English dictionary. Searching the file as it is takes a millisecond and 3 MB. */
export function isEnglishWord(word: string): boolean {
  words ??= readFileSync(wordListPath);
  return words.includes(`\n${word}\n`);
}
