import { corridorReads } from "./corridor-reads.ts";
import { corridorWrites } from "./corridors.ts";
import { pipeOperations } from "./pipes.ts";
import { shortcutOperations } from "./shortcuts.ts";
import { styleOperations } from "./styles.ts";
import { viewOperations } from "./views.ts";

export const liveCivilOperations = [
  ...styleOperations,
  ...viewOperations,
  ...pipeOperations,
  ...corridorReads,
  ...corridorWrites,
  ...shortcutOperations,
];
