import type { GridLine, Hinges } from "../../building/port.ts";
import { add, scale, turn } from "../../geometry/transform.ts";
import type { Entities, Maybe } from "./entities.ts";
import { georeference, trueNorth } from "./georeference.ts";
import type { IfcFile } from "./ifc-file.ts";
import { worldFrame } from "./placement.ts";
import { typeOf } from "./relations.ts";

const HINGES = new Map<string | undefined, Hinges>([
  ["SINGLE_SWING_LEFT", "left"],
  ["SINGLE_SWING_RIGHT", "right"],
  ["DOUBLE_DOOR_SINGLE_SWING", "both"],
]);

export function hingesOf(entities: Entities, door: number): Hinges | undefined {
  const [own, inherited] = [door, typeOf(entities, door)].map((one) => entities.enumeration(one, "OperationType"));
  return HINGES.get(own && own !== "NOTDEFINED" ? own : inherited);
}

/** In degrees anticlockwise from the y axis. A map conversion that turns the model rules over TrueNorth. */
export function northOf(file: IfcFile): number | undefined {
  const turned = (georeference(file).map_conversion as { x_axis_deg_from_east: number } | undefined)
    ?.x_axis_deg_from_east;
  const clockwise = turned || (trueNorth(file) ?? turned);
  return clockwise && -clockwise;
}

function pointsOf(entities: Entities, curve: Maybe): number[][] {
  if (entities.is(curve, "IfcIndexedPolyCurve")) {
    return (entities.value(entities.ref(curve, "Points"), "CoordList") as number[][] | null) ?? [];
  }
  const straight = entities.is(entities.ref(curve, "BasisCurve"), "IfcLine");
  const points = (straight ? ["Trim1", "Trim2"] : ["Points"]).flatMap((attribute) => entities.refs(curve, attribute));
  return points.map((point) => entities.numbers(point, "Coordinates"));
}

/** The straight axes of every grid. */
export function gridLinesOf(entities: Entities, metres: number): GridLine[] {
  return entities.all("IfcGrid").flatMap((grid) => {
    const frame = worldFrame(entities, entities.ref(grid, "ObjectPlacement"));
    const axes = ["UAxes", "VAxes", "WAxes"].flatMap((attribute) => entities.refs(grid, attribute));
    if (!frame) return [];
    return axes.flatMap((axis) => {
      const [start, end, more] = pointsOf(entities, entities.ref(axis, "AxisCurve")).map(([x = 0, y = 0]) =>
        scale(add(frame.origin, turn(frame, [x, y, 0])), metres),
      );
      return start && end && !more ? [{ name: entities.text(axis, "AxisTag") ?? "", start, end }] : [];
    });
  });
}
