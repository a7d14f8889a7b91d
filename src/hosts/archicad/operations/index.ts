// Declarations only. What talks to Archicad loads when one is found.
import { commandOperations } from "./commands.ts";
import { projectOperations } from "./project.ts";
import { listProperties } from "./properties.ts";
import { windowOperations } from "./window.ts";

export const archicadOperations = [...commandOperations, listProperties, ...windowOperations, ...projectOperations];
