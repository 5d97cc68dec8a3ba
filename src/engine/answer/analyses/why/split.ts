/** Splits a change into parts that add up to it exactly. */

/** A ratio's two sums, earlier and now. A plain sum has only `top`. */
export interface Sums {
  top: [before: number, now: number];
  bottom?: [before: number, now: number];
}

export interface Part {
  effect: number;
  /** From its weight in the whole having changed, which includes starting and stopping. */
  mix: number;
  /** From its own ratio having changed. */
  rate: number;
  life?: "started" | "stopped";
}

const isIdle = ({ top, bottom }: Sums, at: 0 | 1): boolean => top[at] === 0 && !bottom?.[at];

/** What is in the whole and in no part, or the other way round: someone counted once overall and again under two names. */
export function remainderOf(whole: Sums, parts: Sums[]): Sums {
  const less = (key: keyof Sums): [number, number] =>
    ([0, 1] as const).map((at) =>
      parts.reduce((left, part) => left - (part[key]?.[at] ?? 0), whole[key]?.[at] ?? 0),
    ) as [number, number];
  return { top: less("top"), bottom: whole.bottom && less("bottom") };
}

/**
 * One part's effect on the whole. For a ratio it is the change in how far the part pulls the whole from its earlier
 * value, so a part that only grew with everything else has none. The whole's bottom must not be zero in either period.
 */
export function effectOf(part: Sums, whole: Sums): Part {
  const life = isIdle(part, 0) === isIdle(part, 1) ? undefined : isIdle(part, 0) ? "started" : "stopped";
  const [top0, top1] = part.top;
  if (!whole.bottom) return { effect: top1 - top0, mix: 0, rate: top1 - top0, life };
  const [[bottom0, bottom1], [all0, all1]] = [part.bottom ?? [0, 0], whole.bottom];
  const earlier = whole.top[0] / all0;
  const effect = (top1 - earlier * bottom1) / all1 - (top0 - earlier * bottom0) / all0;
  const rate = life ? 0 : bottom0 === 0 ? effect : (top1 - (top0 / bottom0) * bottom1) / all1;
  return { effect, mix: effect - rate, rate, life };
}

/** A ratio's change as the effect of its top and that of its bottom. Each is taken at the other's midpoint, so neither comes first. */
export function topAndBottom(
  [top0, top1]: Sums["top"],
  [bottom0, bottom1]: Sums["top"],
): [top: number, bottom: number] {
  return [((top1 - top0) * (1 / bottom0 + 1 / bottom1)) / 2, ((top0 + top1) / 2) * (1 / bottom1 - 1 / bottom0)];
}
