/** Where the contracts and their golden sets are kept. */
export interface Folders {
  contractsDir: string;
  goldenDir: string;
}
