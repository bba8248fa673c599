import { interrupted } from "../requests.mjs";
import { messageOf, notify, Refusal, t } from "../words.mjs";

/**
 * Nobody clicked, so there is nobody to throw to. The next connection or scribe redoes what was interrupted.
 * @param {unknown} error
 */
export function reportFailure(error) {
  if (interrupted(error)) return;
  if (!(error instanceof Refusal)) console.error(error);
  notify("warn", t("FISTFUL.notice.choreFailed", { cause: messageOf(error) }));
}

/**
 * Gives a function that starts `work`. Calls made while it runs add up to one more run afterward.
 * @param {() => Promise<unknown>} work
 */
export function pump(work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    // Hooks come in bursts. This waits one out without a timer, which a hidden tab would slow.
    await null;
    while (wanted) {
      wanted = false;
      await work().catch(reportFailure);
    }
    running = false;
  };
}
