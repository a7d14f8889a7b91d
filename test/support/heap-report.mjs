// Loaded into a server under test, with --expose-gc. On a signal it reports how much memory is really in use.
process.on("SIGUSR2", () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  console.error(`in use: ${heapUsed + external}`);
});
