// The places where V8's own tuning is overruled.
import module from "node:module";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { workerData } from "node:worker_threads";

/** About how many bytes of a function's code V8 runs before it optimises that function. */
const [USUAL_BUDGET, PATIENT_BUDGET] = [1_800_000, 1_000_000_000];

/**
 * Starts a large WebAssembly module so that only its hottest functions are ever optimised. Left to itself, V8 spends
 * three times as long optimising the geometry engine or the rasteriser as a whole picture takes without.
 * A module takes the budget that is in force when it starts, so others are not affected.
 */
export async function startUnhurried<T>(start: () => Promise<T>): Promise<T> {
  setFlagsFromString(`--wasm-tiering-budget=${PATIENT_BUDGET}`);
  try {
    return await start();
  } finally {
    setFlagsFromString(`--wasm-tiering-budget=${USUAL_BUDGET}`);
  }
}

const HAS_FEW_CORES = availableParallelism() <= 2;

/** The same budget, for JavaScript. With no core to spare, it pays to optimise only what has run longer. */
const [USUAL_PATIENCE, SOME_PATIENCE, MUCH_PATIENCE] = [67_584, 270_000, 500_000];

function setPatience(budget: number): void {
  // Later versions lack this flag.
  if (process.version.startsWith("v20.")) setFlagsFromString(`--interrupt-budget=${budget}`);
}

/** V8 shares each collection of its nursery among five threads, and with few cores it mostly waits for them. */
function collectAlone(): void {
  if (HAS_FEW_CORES) setFlagsFromString("--no-parallel-scavenge");
}

/** The optimiser's passes that cost more than they gain in work that is over within seconds. */
const SLOW_PASSES = ["loop-peeling", "loop-variable", "store-elimination", "move-optimization", "splitting"];

/**
 * Most work here is over within seconds, while V8 is still optimising it, and on a machine with few cores the two
 * compete. With less inlining the optimiser does half the work, and its code comes sooner and is hardly slower.
 */
export function optimiseLightly(): void {
  collectAlone();
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=300");
  if (HAS_FEW_CORES || workerData?.inPool) for (const pass of SLOW_PASSES) setFlagsFromString(`--no-turbo-${pass}`);
  if (HAS_FEW_CORES && !workerData?.inPool) setPatience(SOME_PATIENCE);
}

/**
 * For work that keeps every core busy for long. Each thread optimises for itself, and takes that time from the others.
 * Threads that start meanwhile do so in their own time, since a helper would find no core free.
 */
export async function onEveryCore<T>(work: () => Promise<T>): Promise<T> {
  setPatience(MUCH_PATIENCE);
  setFlagsFromString("--no-concurrent-recompilation");
  try {
    return await work();
  } finally {
    setPatience(USUAL_PATIENCE);
    setFlagsFromString("--concurrent-recompilation");
  }
}

/** From Node 22.1 on, this spares later starts most of their compiling. It holds for one thread. */
export function cacheCompiledCode(home: string): void {
  (module as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(join(home, "cache"));
}

/** A nursery never gives back what it grows by, and loading code alone grows it by several MB. */
export const holdNursery = (isHeld: boolean): void =>
  setFlagsFromString(`--semi-space-growth-factor=${isHeld ? 1 : 2}`);

const LARGE_FILE_BYTES = 8e6;

/** For a format that keeps its data in typed arrays. On a large file V8 would grow its nursery to the limit and let garbage pile up to several times what is in use. */
export function prepareHeapFor(fileBytes: number): void {
  if (fileBytes < LARGE_FILE_BYTES) return;
  holdNursery(true);
  setFlagsFromString("--heap-growing-percent=30");
}

/** For work that keeps a great many objects, which a tight heap would go through over and over. */
export function collectSeldom(): void {
  setFlagsFromString("--heap-growing-percent=0");
}

/** The same, when most of what the work makes is kept. A larger nursery then copies it less often. */
export function letHeapGrow(): void {
  collectSeldom();
  collectAlone();
  setFlagsFromString("--semi-space-growth-factor=8");
  setFlagsFromString("--allocation-site-pretenuring");
}

/** For work in batches. V8 takes a batch that it meets twice for lasting, and then makes every later one in the old heap. */
export function expectGarbage(): void {
  setFlagsFromString("--no-allocation-site-pretenuring");
}
