import type { BuildingChanges, NewWall } from "../../../building/changes.ts";
import { CentreLine, FACET_ERROR } from "../../../geometry/centre-line.ts";
import { signedArea } from "../../../geometry/outline.ts";
import { uprightFrame } from "../../../geometry/wall-mesh.ts";
import type { Editor } from "../edit/editor.ts";
import { layersOf, layUp } from "./materials.ts";
import { addElement, typeRecord } from "./products.ts";
import { type Quantities, restate, state } from "./quantities.ts";
import {
  body,
  extrusion,
  frameOfPlacement,
  loop,
  planAxis,
  point,
  polyline,
  profile,
  representation,
  ringIn,
  stored,
} from "./shapes.ts";

type Trim = BuildingChanges["trim_wall"];

const CONNECTIONS = { start: "ATSTART", end: "ATEND", side: "ATPATH" } as const;

/** The length is the mean of what is built, so that length × height × thickness is its volume however its ends are cut. */
function quantitiesOf({ footprint, height, thickness }: Trim): Quantities {
  const plan = signedArea(footprint);
  const [side, volume] = [(plan / thickness) * height, plan * height];
  return {
    Length: plan / thickness,
    Width: thickness,
    Height: height,
    GrossFootprintArea: plan,
    GrossSideArea: side,
    NetSideArea: side,
    GrossVolume: volume,
    NetVolume: volume,
  };
}

/** In the wall's own axes, where it starts at the origin and heads along x. */
function axisCurve(editor: Editor, { radius, arc }: CentreLine, end: readonly [number, number]): number {
  const { draft } = editor;
  if (arc === 0) return polyline(editor, [[0, 0], end]);
  editor.warnings.add(
    `A curved wall's axis is a true arc. Its faces are facets within ${FACET_ERROR * 1000} mm of the curve.`,
  );
  return draft.add("IfcTrimmedCurve", {
    BasisCurve: draft.add("IfcCircle", {
      Position: planAxis(editor, [0, radius]),
      Radius: stored(editor, Math.abs(radius)),
    }),
    Trim1: [point(editor, [0, 0])],
    Trim2: [point(editor, end)],
    SenseAgreement: arc > 0,
    MasterRepresentation: "CARTESIAN",
  });
}

export function createWall(editor: Editor, args: NewWall): number {
  const { draft } = editor;
  const line = new CentreLine(args.start, args.end, args.arc);
  const frame = uprightFrame([...args.start, args.z], line.directionAt(0));
  const [end = args.end, ...outline] = ringIn(frame, [args.end, ...args.footprint]);
  const layers = layersOf(editor, typeRecord(editor, args));
  const standard = draft.schema.name === "IFC2X3" && layers !== undefined && args.arc === 0;
  const record = addElement(editor, args, {
    className: standard ? "IfcWallStandardCase" : "IfcWall",
    frame,
    representations: [
      representation(editor, "Axis", "Curve2D", [axisCurve(editor, line, end)]),
      body(editor, extrusion(editor, profile(editor, { outline, holes: [] }), args.height)),
    ],
  });
  layUp(editor, record, layers, { direction: "AXIS2", sense: "POSITIVE", offset: -args.thickness / 2 });
  state(editor, record, "Wall", quantitiesOf(args));
  for (const { wall, own, other } of args.joins) {
    draft.add("IfcRelConnectsPathElements", {
      ...editor.root(),
      RelatingElement: record,
      RelatedElement: editor.record(wall),
      RelatingPriorities: [],
      RelatedPriorities: [],
      RelatingConnectionType: CONNECTIONS[own],
      RelatedConnectionType: CONNECTIONS[other],
    });
  }
  return record;
}

export function trimWall(editor: Editor, record: number, args: Trim): void {
  const { draft } = editor;
  const frame = frameOfPlacement(editor, draft.ref(record, "ObjectPlacement"));
  const [solid] = draft.refs(draft.refs(draft.ref(record, "Representation"), "Representations").at(-1), "Items");
  draft.set(draft.ref(solid, "SweptArea") as number, { OuterCurve: loop(editor, ringIn(frame, args.footprint)) });
  restate(editor, record, quantitiesOf(args));
}
