/** Decides when a world's journal needs a new snapshot, and downloads one in the background. */
import { type Journal, MAX_WINDOW_TICKS, type Snapshot } from "./journal.js";
import type { Transport } from "./transport.js";

/** A snapshot is due after this many ticks, or seconds of game time, or bytes of ticks. */
const INTERVAL_TICKS = 128;
const INTERVAL_SECONDS = 1;
const INTERVAL_BYTES = 16 * 2 ** 20;

/** A large world is downloaded less often, to average no more than this for each tick. */
const DOWNLOAD_BYTES_PER_TICK = 16 * 2 ** 10;

/** No tick waits for a download that began longer ago than this. */
const MAX_WAIT_MS = 500;

/** The daemon writes these two fields first, which spares the game a parse of the whole world. */
const DOCUMENT_HEAD = /^\{"epoch":"([^"]*)","tick":(\d+)/;
const DOCUMENT_HEAD_BYTES = 128;

interface Download {
  startedMs: number;
  /** Resolves when the download has ended, whether or not it succeeded. */
  finished: Promise<void>;
  result?: Snapshot | Error;
}

/** Throws if the daemon's document is of another copy of the world. */
export async function downloadSnapshot(
  transport: Transport,
  name: string,
  epoch: string,
  { background = false } = {},
): Promise<Snapshot> {
  const bytes = await transport.download(["worlds", name], background);
  const head = DOCUMENT_HEAD.exec(bytes.toString("utf8", 0, DOCUMENT_HEAD_BYTES));
  if (head?.[1] !== epoch) {
    throw new Error("the document does not begin with this world's epoch");
  }
  return { tick: Number(head[2]), bytes };
}

export class Snapshotter {
  /** Why the last download failed, if it did. */
  failure: Error | undefined;
  private download: Download | undefined;
  /** The ticks, their bytes and the game's clock, counted from the start of the last download. */
  private ticks = 0;
  private bytes = 0;
  private startTime: number;

  constructor(
    private readonly transport: Transport,
    private readonly name: string,
    private readonly journal: Journal,
  ) {
    this.startTime = journal.time;
  }

  /**
   * A game that runs much faster than real time can need the next snapshot before the last has
   * arrived. Only then does its tick wait, so that the journal stays short.
   */
  async beforeTick(time: number): Promise<void> {
    const { download } = this;
    if (!download || download.result || !this.isDue(this.ticks + 1, time)) {
      return;
    }
    const waitMs = download.startedMs + MAX_WAIT_MS - performance.now();
    if (waitMs > 0) {
      let timer: NodeJS.Timeout | undefined;
      const timeout = new Promise((resolve) => (timer = setTimeout(resolve, waitMs)));
      await Promise.race([download.finished, timeout]);
      clearTimeout(timer);
    }
  }

  /** Call this once the journal has the tick. */
  afterTick(epoch: string, tickBytes: number): void {
    this.ticks++;
    this.bytes += tickBytes;
    this.collect();
    if (!this.download && this.isDue(this.ticks, this.journal.time)) {
      this.start(epoch);
    }
  }

  /** Spares a daemon that is in trouble: only ticks will make the next snapshot due. */
  postpone(): void {
    this.startTime = Infinity;
  }

  /** Forgets the download in progress, which may show a tick that threw an error. */
  cancel(): void {
    this.download = undefined;
  }

  private isDue(ticks: number, time: number): boolean {
    if (this.bytes >= INTERVAL_BYTES) {
      return true;
    }
    const { snapshotBytes = 0, windowTicks, windowSeconds } = this.journal;
    if (ticks < Math.min(snapshotBytes / DOWNLOAD_BYTES_PER_TICK, MAX_WINDOW_TICKS)) {
      return false;
    }
    // An interval is never shorter than the replay window, so the journal holds few snapshots.
    return (
      ticks >= Math.max(INTERVAL_TICKS, windowTicks) ||
      (windowSeconds > 0 && time >= this.startTime + Math.max(INTERVAL_SECONDS, windowSeconds))
    );
  }

  private start(epoch: string): void {
    this.ticks = 0;
    this.bytes = 0;
    this.startTime = this.journal.time;
    const download: Download = {
      startedMs: performance.now(),
      finished: downloadSnapshot(this.transport, this.name, epoch, { background: true })
        .catch((error: Error) => error)
        .then((result) => {
          download.result = result;
        }),
    };
    this.download = download;
  }

  private collect(): void {
    const result = this.download?.result;
    if (result instanceof Error) {
      this.failure = result;
      this.download = undefined;
    } else if (result && result.tick < this.journal.tick) {
      // A snapshot waits for a tick to follow it, because only a tick refills the sets.
      this.journal.addSnapshot(result);
      this.failure = undefined;
      this.download = undefined;
    }
  }
}
