// Civil 3D's own objects, and the collections of a drawing that hold them.
import { idsOf } from "../database.ts";
import { Surface } from "../settings.ts";
import * as corridors from "./corridors.ts";
import * as pipes from "./pipes.ts";
import * as roads from "./roads.ts";
import * as styles from "./styles.ts";
import * as surfaces from "./surfaces.ts";

const MANAGER = "DataShortcuts+DataShortcutManager";

export const CIVIL_CLASSES = {
  ...styles,
  ...surfaces,
  ...roads,
  ...pipes,
  ...corridors,
  [MANAGER]: corridors.DataShortcutManager,
  [`${MANAGER}+PublishedItem`]: corridors.PublishedItem,
  [`${MANAGER}+ExportableItem`]: corridors.ExportableItem,
};

export function furnish(document) {
  const { database } = document;
  const all = (type) => () => idsOf(database.all(type));
  styles.furnishStyles(document.Styles, database);
  return Object.assign(document, {
    GetSurfaceIds: all(Surface),
    GetAlignmentIds: all(roads.Alignment),
    GetSiteIds: all(surfaces.Site),
    GetPipeNetworkIds: all(pipes.Network),
    CogoPoints: new pipes.CogoPointCollection(database),
    PointGroups: new pipes.PointGroupCollection(database),
    CorridorCollection: new corridors.CorridorCollection(database, corridors.Corridor),
    AssemblyCollection: new corridors.AssemblyCollection(database, corridors.Assembly),
  });
}
