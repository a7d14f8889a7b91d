import type { Operation } from "../../core/operation.ts";

export const modellingOperations: readonly Operation[] = [];
