import type { Answer } from "../../core/model.ts";
import { clean, rounded } from "../../core/units.ts";
import type { IfcFile } from "./ifc-file.ts";

const degrees = (radians: number): number => rounded((radians * 180) / Math.PI) || 0;

/** Degrees, minutes, seconds and millionths of a second. Some exporters sign only the first. */
function decimalDegrees(parts: readonly number[]): number | undefined {
  const size = parts.reduce(
    (sum, part, place) => sum + Math.abs(part) / ([1, 60, 3600, 3600e6][place] ?? Number.POSITIVE_INFINITY),
    0,
  );
  return parts.length === 0 ? undefined : Number((parts.some((part) => part < 0) ? -size : size).toFixed(8));
}

/** Degrees clockwise from the model's +Y to true north, when the file says. */
export function trueNorth({ entities }: IfcFile): number | undefined {
  const direction = entities
    .all("IfcGeometricRepresentationContext")
    .map((id) => entities.ref(id, "TrueNorth"))
    .find(Boolean);
  const [x, y] = entities.numbers(direction, "DirectionRatios");
  return x === undefined || y === undefined ? undefined : degrees(Math.atan2(x, y));
}

/** IFC2X3 has no map conversion, so exporters put the same values into two agreed property sets. */
function mapConversion(file: IfcFile): Answer | undefined {
  const { entities, units, propertySets } = file;
  const [conversion] = entities.all("IfcMapConversion");
  const crs = entities.ref(conversion, "TargetCRS");
  const sets = [...entities.all("IfcProject"), ...entities.all("IfcSite")].flatMap((id) => propertySets.of(id));
  const agreed = (set: string, name: string): unknown =>
    sets.find((one) => one.name.toLowerCase() === set)?.properties.find((one) => one.name === name)?.value;
  const figure = (name: string, factor = 1): number | undefined => {
    const stated = entities.number(conversion, name);
    return stated === undefined ? (agreed("epset_mapconversion", name) as number | undefined) : clean(stated * factor);
  };
  const metres = units.of("IFCLENGTHMEASURE", entities.ref(crs, "MapUnit")).factor;
  if (figure("Eastings") === undefined) return undefined;
  return {
    crs: entities.text(crs, "Name") ?? agreed("epset_projectedcrs", "Name"),
    datum: entities.text(crs, "GeodeticDatum"),
    eastings_m: figure("Eastings", metres),
    northings_m: figure("Northings", metres),
    height_m: figure("OrthogonalHeight", metres),
    x_axis_deg_from_east: degrees(Math.atan2(figure("XAxisOrdinate") ?? 0, figure("XAxisAbscissa") ?? 1)),
    scale: figure("Scale"),
  };
}

/** Where the model says that it is on earth. What the file does not state is left out. */
export function georeference(file: IfcFile): Answer {
  const { entities, units } = file;
  const site = entities.all("IfcSite").find((id) => entities.numbers(id, "RefLatitude").length > 0);
  const elevation = entities.number(site, "RefElevation");
  return {
    latitude: decimalDegrees(entities.numbers(site, "RefLatitude")),
    longitude: decimalDegrees(entities.numbers(site, "RefLongitude")),
    site_elevation_m: elevation && clean(elevation * units.metres),
    true_north_deg_from_y: trueNorth(file),
    map_conversion: mapConversion(file),
  };
}
