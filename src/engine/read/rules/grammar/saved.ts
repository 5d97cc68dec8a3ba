import { span } from "../parser.ts";
import { type Production, phrase } from "../production.ts";

export const SAVED: Production[] = [
  phrase(["?any|a|an|my", span("saved")], ([, { name }]) => ({ kind: "saved", name })),
];
