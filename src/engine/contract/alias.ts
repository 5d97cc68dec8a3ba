/** Something in a contract that can be given another name. */
export type Term = { metric: string } | { dimension: string; value?: string };

/** "When people say `phrase`, they mean `term`." */
export interface Alias {
  phrase: string;
  term: Term;
}
