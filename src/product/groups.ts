// Every operation, in groups that are loaded when one of theirs is first used.
import { documentOperations } from "../core/operations/document.ts";
import type { Group } from "../core/registry/registry.ts";

async function schedules(): ReturnType<Group> {
  const { scheduleOperations } = await import("../schedule/index.ts");
  return scheduleOperations([
    (await import("../building/field-writer.ts")).buildingWriter,
    (await import("../civil/field-writer.ts")).civilWriter,
    (await import("../drafting/field-writer.ts")).draftingWriter,
    (await import("../hosts/bcf/changes.ts")).topicWriter,
  ]);
}

export const GROUPS: readonly Group[] = [
  async () => documentOperations,
  async () => (await import("../core/operations/files.ts")).fileOperations,
  async () => (await import("../core/operations/versions.ts")).versionOperations,
  async () => (await import("../building/operations/index.ts")).buildingOperations,
  schedules,
  async () => (await import("../building/modelling/index.ts")).modellingOperations,
  async () => (await import("../building/checks/operations.ts")).checkOperations,
  async () => (await import("../viewer/operations.ts")).viewerOperations,
  async () => (await import("../sheets/operations.ts")).sheetOperations,
  async () => (await import("../batch/operations.ts")).batchOperations,
  // Before the pictures of the two ports that a live drawing has.
  async () => [(await import("../hosts/civil3d/civil/view.ts")).liveView],
  async () => (await import("../civil/operations/index.ts")).civilOperations,
  async () => (await import("../drafting/operations/index.ts")).draftingOperations,
  async () => (await import("../hosts/bcf/operations.ts")).bcfOperations,
  async () => (await import("../hosts/ifc/operations.ts")).ifcOperations,
  async () => (await import("../hosts/ifc/exchange/operations.ts")).exchangeOperations,
  async () => [(await import("../hosts/ifc/civil/export.ts")).exportIfc],
  async () => [(await import("../hosts/ifc/ids-writing/operation.ts")).writeIdsFile],
  async () => (await import("../hosts/archicad/operations/index.ts")).archicadOperations,
  async () => (await import("../hosts/civil3d/operations/index.ts")).civil3dOperations,
  async () => (await import("../hosts/revit/operations/index.ts")).revitOperations,
];
