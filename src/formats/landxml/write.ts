// The markup of each kind of object, as the LandXML 1.2 schema wants it. Numbers keep every digit.
import type { Point } from "../../geometry/outline.ts";
import { GradeLine, runsOf } from "../../geometry/road/grade-line.ts";
import { type Path, stretchesOf } from "../../geometry/road/path.ts";
import { beside, endOf, piOf, type Segment } from "../../geometry/road/segment.ts";
import type { Run } from "../../geometry/terrain/along.ts";
import type { SurfaceLines } from "../../geometry/terrain/build.ts";
import type { Tin } from "../../geometry/terrain/tin.ts";
import type { Vector } from "../../geometry/transform.ts";
import type {
  Alignment,
  CogoPoint,
  FeatureLine,
  Profile,
  SampleLineGroup,
  SiteObject,
  Surface,
} from "../../land/objects.ts";
import { ByteWriter } from "../byte-writer.ts";
import { type Content, escapeXml, type Markup, tag, xmlDocument } from "../xml/write.ts";
import { feature, type Properties } from "./own.ts";
import { BOUNDARY_TYPES } from "./read-surfaces.ts";
import { landXmlUnit } from "./units.ts";

type Part = Markup | false | undefined;
const NEW_LINE: Markup = { markup: "\n" };

/** Added up and not joined, since joining would copy the text of a large file once for each element around it. */
export function lines(parts: readonly Part[]): Markup {
  const [first = "", ...rest] = parts.flatMap((part) => (part ? part.markup : []));
  return { markup: rest.reduce((text, line) => `${text}\n${line}`, first) };
}

/** With each child on a line of its own. */
export function block(
  name: string,
  attributes: Parameters<typeof tag>[1],
  ...parts: (Part | readonly Part[])[]
): Markup {
  const content = lines(([] as Part[]).concat(...parts));
  return tag(name, attributes, content.markup !== "" && [NEW_LINE, content, NEW_LINE]);
}

const BATCH = 1000;

/** Lines in batches, written as bytes. There may be millions, and a string for each piece would take several times as long. */
function rows(count: number, put: (out: ByteWriter, row: number) => unknown): Markup[] {
  const out = new ByteWriter();
  return Array.from({ length: Math.ceil(count / BATCH) }, (_, batch) => {
    const first = batch * BATCH;
    for (let row = first; row < Math.min(first + BATCH, count); row++) put(row > first ? out.latin1("\n") : out, row);
    return { markup: out.takeText() };
  });
}

/** Northing first, of the point whose easting is at this place. */
function putCoordinates(out: ByteWriter, figures: ArrayLike<number>, at: number): ByteWriter {
  const z = figures[at + 2] ?? Number.NaN;
  out
    .figure(figures[at + 1] as number)
    .latin1(" ")
    .figure(figures[at] as number);
  return Number.isNaN(z) ? out : out.latin1(" ").figure(z);
}

const scratch = new ByteWriter();

export const coordinates = (point: readonly number[]): string => putCoordinates(scratch, point, 0).takeText();

export const titleOf = ({ name, description }: SiteObject): { name: string; desc: string | undefined } => ({
  name,
  desc: description,
});

export function definitionMarkup({ points, triangles, hidden, figures }: Tin): Markup | undefined {
  if (triangles.length + hidden.length === 0) return undefined;
  const faces = (list: Uint32Array, opening: string): Markup[] =>
    rows(list.length / 3, (out, row) => {
      for (let corner = 0; corner < 3; corner++)
        out.latin1(corner === 0 ? opening : " ").figure((list[3 * row + corner] as number) + 1);
      out.latin1("</F>");
    });
  const corners = rows(points.length / 3, (out, row) =>
    putCoordinates(
      out
        .latin1('<P id="')
        .figure(row + 1)
        .latin1('">'),
      points,
      3 * row,
    ).latin1("</P>"),
  );
  const stated = triangles.length > 0 && {
    area2DSurf: figures.area,
    area3DSurf: figures.area3d,
    elevMax: figures.bounds[5],
    elevMin: figures.bounds[2],
  };
  return block(
    "Definition",
    { surfType: "TIN", ...stated },
    block("Pnts", {}, corners),
    block("Faces", {}, faces(triangles, "<F>"), faces(hidden, '<F i="1">')),
  );
}

/** What goes into `SourceData`. */
export function sourceMarkup({ breaklines, boundaries }: SurfaceLines): Markup {
  const list = (name: string, points: readonly (Point | Vector)[]): Markup =>
    tag(name, {}, points.map(coordinates).join(" "));
  const bounding = boundaries.flatMap(({ kind, ring, trims }) =>
    kind === "data_clip"
      ? []
      : tag("Boundary", { bndType: BOUNDARY_TYPES[kind], edgeTrim: trims }, list("PntList2D", ring)),
  );
  const breaking = breaklines.map((line) => tag("Breakline", { brkType: "standard" }, list("PntList3D", line)));
  return lines([
    breaking.length > 0 && block("Breaklines", {}, breaking),
    bounding.length > 0 && block("Boundaries", {}, bounding),
  ]);
}

export const dataClipsOf = (surface: Surface): string | undefined =>
  surface.lines?.boundaries.flatMap(({ kind, ring }) => (kind === "data_clip" ? ring.join(" ") : [])).join(";") ||
  undefined;

export function surfaceMarkup(surface: Surface, own: Properties = {}): Markup {
  const [source, definition] = [
    surface.lines && sourceMarkup(surface.lines),
    surface.tin && definitionMarkup(surface.tin),
  ];
  const sourceData = (source?.markup || !definition) && block("SourceData", {}, source);
  return block(
    "Surface",
    titleOf(surface),
    sourceData || undefined,
    definition,
    feature({ ...own, data_clips: dataClipsOf(surface) }),
  );
}

const radiusOf = (curvature: number): number | "INF" => (curvature === 0 ? "INF" : 1 / Math.abs(curvature));

function elementMarkup(segment: Segment, start: Point | Vector, end: Point | Vector): Markup {
  const { length, startCurvature, endCurvature, transition } = segment;
  const [from, to] = [tag("Start", {}, coordinates(start)), tag("End", {}, coordinates(end))];
  const rot = startCurvature + endCurvature < 0 ? "cw" : "ccw";
  if (transition) {
    const radii = { radiusStart: radiusOf(startCurvature), radiusEnd: radiusOf(endCurvature) };
    return tag(
      "Spiral",
      { length, ...radii, rot, spiType: transition },
      from,
      tag("PI", {}, coordinates(piOf(segment))),
      to,
    );
  }
  if (startCurvature === 0) return tag("Line", { length }, from, to);
  const centre = tag("Center", {}, coordinates(beside(segment, -1 / startCurvature)));
  return tag("Curve", { rot, crvType: "arc", radius: radiusOf(startCurvature), length }, from, centre, to);
}

export function pathsMarkup(paths: readonly Path[]): Markup {
  const elements = paths.flatMap((path) =>
    stretchesOf(path).map((segment, place) =>
      elementMarkup(segment, path.points[place] as Vector, path.points[place + 1] as Vector),
    ),
  );
  return block("CoordGeom", {}, elements);
}

export const featureLineMarkup = (line: FeatureLine, own: Properties = {}): Markup =>
  block("PlanFeature", titleOf(line), pathsMarkup(line.paths), feature(own));

export const coordGeomMarkup = (segments: readonly Segment[]): Markup =>
  block(
    "CoordGeom",
    {},
    segments.map((segment) => elementMarkup(segment, segment.at, endOf(segment).at)),
  );

export function alignmentMarkup(alignment: Alignment, children: readonly Markup[], own: Properties = {}): Markup {
  const { segments, start, equations } = alignment;
  const length = segments.reduce((sum, segment) => sum + segment.length, 0);
  return block(
    "Alignment",
    { ...titleOf(alignment), length, staStart: start },
    coordGeomMarkup(segments),
    equations.map(({ at, ahead, decreasing }) =>
      tag("StaEquation", { staInternal: at, staAhead: ahead, staIncrement: decreasing ? "decreasing" : "increasing" }),
    ),
    children,
    feature(own),
  );
}

const runsMarkup = (runs: readonly Run[]): Markup[] => runs.map((run) => tag("PntList2D", {}, run.flat().join(" ")));

export const profileMarkup = (profile: Profile, own: Properties = {}): Markup =>
  block("Profile", {}, profileBodyMarkup(profile, own));

/** The element within `Profile`. */
export function profileBodyMarkup(profile: Profile, own: Properties): Markup {
  if (profile.type === "ground")
    return block(
      "ProfSurf",
      { ...titleOf(profile), state: "existing" },
      runsMarkup(runsOf(profile.pvis)),
      feature(own),
    );
  const { curves } = new GradeLine(profile.pvis);
  const pvis = profile.pvis.map(({ station, elevation, parabola, radius }, place) => {
    const [text, curve]: [Content, (typeof curves)[number]] = [`${station} ${elevation}`, curves[place]];
    if (curve && radius)
      return tag(
        "CircCurve",
        { length: radius * Math.abs(Math.atan(curve.gradeOut) - Math.atan(curve.gradeIn)), radius },
        text,
      );
    if (!curve || !parabola) return tag("PVI", {}, text);
    const [lengthIn, lengthOut] = parabola;
    return lengthIn === lengthOut
      ? tag("ParaCurve", { length: lengthIn * 2 }, text)
      : tag("UnsymParaCurve", { lengthIn, lengthOut }, text);
  });
  return block("ProfAlign", titleOf(profile), pvis, feature(own));
}

/** The lines of a group that Plumbline makes are all equally wide. */
export function sampleLinesMarkup(group: SampleLineGroup, own: Properties = {}): Markup {
  const sections = group.lines.map(({ station, sections = [] }) =>
    block(
      "CrossSect",
      { sta: station },
      sections.map(({ name, runs }) => runs.length > 0 && block("CrossSectSurf", { name }, runsMarkup(runs))),
    ),
  );
  const [{ left = 0, right = 0 } = {}] = group.lines;
  return block(
    "CrossSects",
    titleOf(group),
    sections,
    feature({ ...own, left, right, sources: group.sources.join(" ") }),
  );
}

const putLabel = (out: ByteWriter, { name, number = 0 }: CogoPoint): ByteWriter =>
  name ? out.utf8(escapeXml(name)) : out.figure(number);

export const pointsMarkup = (points: readonly CogoPoint[]): Markup[] =>
  rows(points.length, (out, place) => {
    const point = points[place] as CogoPoint;
    const { name, number, description, at } = point;
    putLabel(out.latin1('<CgPoint name="'), point);
    if (name && number !== undefined) out.latin1('" oID="').figure(number);
    if (description !== undefined) out.latin1('" code="').utf8(escapeXml(description));
    putCoordinates(out.latin1('">'), at, 0).latin1("</CgPoint>");
  });

export const referencesMarkup = (points: readonly CogoPoint[]): Markup[] =>
  rows(points.length, (out, place) =>
    putLabel(out.latin1('<CgPoint pntRef="'), points[place] as CogoPoint).latin1('"/>'),
  );

export interface Heading {
  readonly name: string;
  /** As `core/answers/units.ts` names it. */
  readonly unit: string;
  readonly coordinateSystem?: string | undefined;
  readonly version: string;
  /** Attributes of `Metric` or `Imperial`, in place of the usual ones. */
  readonly units?: Readonly<Record<string, string>> | undefined;
}

const METRIC = {
  areaUnit: "squareMeter",
  volumeUnit: "cubicMeter",
  temperatureUnit: "celsius",
  pressureUnit: "milliBars",
  diameterUnit: "millimeter",
};
const IMPERIAL = {
  areaUnit: "squareFoot",
  volumeUnit: "cubicFeet",
  temperatureUnit: "fahrenheit",
  pressureUnit: "inHG",
  diameterUnit: "inch",
};

export function documentOf({ name, unit, coordinateSystem, version, units }: Heading, ...content: Part[]): Buffer {
  const [date, time] = new Date().toISOString().slice(0, 19).split("T");
  const linearUnit = landXmlUnit(unit);
  const epsgCode = /^EPSG:(\d+)/.exec(coordinateSystem ?? "")?.[1];
  const root = block(
    "LandXML",
    { xmlns: "http://www.landxml.org/schema/LandXML-1.2", version: "1.2", date, time },
    linearUnit !== undefined &&
      tag(
        "Units",
        {},
        unit.endsWith("m")
          ? tag("Metric", { linearUnit, ...METRIC, ...units })
          : tag("Imperial", { linearUnit, ...IMPERIAL, ...units }),
      ),
    coordinateSystem !== undefined &&
      tag("CoordinateSystem", epsgCode ? { epsgCode } : { horizontalCoordinateSystemName: coordinateSystem }),
    tag("Project", { name }),
    tag("Application", { name: "Plumbline", version }),
    content,
  );
  return Buffer.from(xmlDocument(root));
}
