import type { Analysis, Choice, Step, StepKind, StepOf } from "../request.ts";

type HasSteps = Pick<Analysis, "steps">;

export function stepsOf<K extends StepKind>({ steps }: HasSteps, kind: K): StepOf<K>[] {
  return steps.filter((step): step is StepOf<K> => step.kind === kind);
}

export function stepOf<K extends StepKind>(analysis: HasSteps, kind: K): StepOf<K> | undefined {
  return stepsOf(analysis, kind)[0];
}

export function withoutStep({ steps }: HasSteps, kind: StepKind): Step[] {
  return steps.filter((step) => step.kind !== kind);
}

/** The steps, with this one in place of any of its kind. */
export function withStep(analysis: HasSteps, step: Step): Step[] {
  return [...withoutStep(analysis, step.kind), step];
}

/** The same question without one kind of step, and with any other change. */
export function dropping(label: string, analysis: HasSteps, kind: StepKind, edit: Partial<Analysis> = {}): Choice {
  return { label, edit: { ...edit, steps: withoutStep(analysis, kind) } };
}
