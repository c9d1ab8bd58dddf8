// Times matches. A player has `tick`, which plays the tick with a given number.

export async function secondsPerTick(player, first, count) {
  const started = performance.now();
  for (let number = first; number < first + count; number++) {
    await player.tick(number);
  }
  return (performance.now() - started) / 1000 / count;
}

// The players take turns. Returns the seconds for a tick in each one's best round.
export async function bestRounds(players, { firstTick, rounds, ticksPerRound }) {
  const best = players.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    const first = firstTick + round * ticksPerRound;
    for (const [index, player] of players.entries()) {
      best[index] = Math.min(best[index], await secondsPerTick(player, first, ticksPerRound));
    }
  }
  return best;
}
