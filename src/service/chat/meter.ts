import type { Answer } from "../../engine/answer/answer.ts";
/** From arrival to pick-up; the attempt; posting the text; and from arrival to the posted text. */
export type TimedStage = "wait" | "answer" | "post" | "total";

/** Where answering and delivering report their times and results. */
export interface Meter {
  timed(stage: TimedStage, ms: number): void;
  attempted(answer: Answer): void;
}
