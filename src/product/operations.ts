// Importing this loads every group.
import type { Operation } from "../core/registry/operation.ts";
import { GROUPS } from "./groups.ts";

export const LOADED_GROUPS: readonly (readonly Operation[])[] = await Promise.all(GROUPS.map((load) => load()));

export const OPERATIONS: readonly Operation[] = LOADED_GROUPS.flat();
