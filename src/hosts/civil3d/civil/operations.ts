import { assemblyWrites } from "./assemblies.ts";
import { corridorReads } from "./corridor-reads.ts";
import { regionWrites } from "./corridor-regions.ts";
import { targetWrites } from "./corridor-targets.ts";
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
  ...assemblyWrites,
  ...corridorWrites,
  ...regionWrites,
  ...targetWrites,
  ...shortcutOperations,
];
