/** How long to leave the daemon alone before fetching something again. */
import { clamp } from "./vector.js";

/**
 * Returns a function from the time that a fetch took to the rest that should follow: `times` as
 * long, within limits. It goes by the quicker of the last two fetches, so that one stall, or the
 * time spent in the token prompt, counts for nothing. All times are in milliseconds.
 * @type {(pace: {times: number, least: number, most: number}) => (took: number) => number}
 */
export function pacer({ times, least, most }) {
  let before = 0;
  return (took) => {
    const usual = Math.min(before, took);
    before = took;
    return clamp(times * usual, least, most);
  };
}
