// The one place that knows every part of the add-in.
import { CIVIL, CIVIL_PROBES, CIVIL_READS } from "./civil/index.ts";
import { DRAFTING, DRAFTING_PROBES, DRAFTING_READS } from "./drafting/index.ts";
import { LABEL_READS, LABELS } from "./labels/index.ts";
import type { Part } from "./part.ts";
import { PROGRAM, PROGRAM_PROBES, PROGRAM_READS } from "./program.ts";

export const PARTS: readonly Part[] = [PROGRAM, DRAFTING, LABELS, CIVIL];

/** Run outside any command, in an open-close transaction. They open nothing for write. */
export const READS = {
  ...PROGRAM_READS,
  ...DRAFTING_READS,
  ...CIVIL_READS,
  ...LABEL_READS,
};

/** Run inside a command that leaves no undo step, in a transaction that is aborted. Only on the active drawing. */
export const PROBES = {
  ...PROGRAM_PROBES,
  ...DRAFTING_PROBES,
  ...CIVIL_PROBES,
};
