/** Runs `work` now and then at each interval, never twice at once. Closing waits for a run in progress. */
export function repeating(
  everyMs: number,
  work: () => Promise<void>,
  onError: (error: unknown) => void,
): { close(): Promise<void> } {
  let running: Promise<void> | undefined;
  const tick = (): void => {
    running ??= work()
      .catch(onError)
      .finally(() => {
        running = undefined;
      });
  };
  const timer = setInterval(tick, everyMs);
  tick();
  return {
    close: async () => {
      clearInterval(timer);
      await running;
    },
  };
}
