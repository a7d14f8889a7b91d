import { exportSchedule } from "./export.ts";
import { importSchedule } from "./import.ts";

export const scheduleOperations = [exportSchedule, importSchedule];
