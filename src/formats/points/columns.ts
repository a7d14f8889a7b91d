// Which column of a point file holds what: from the caller's format, or from a header row.
import { Refusal } from "../../core/refusal.ts";

const LETTERS = ["P", "N", "E", "Z", "D"] as const;

/** The place of the point's number, northing, easting, elevation and description, or -1. */
export interface Columns extends Readonly<Record<(typeof LETTERS)[number], number>> {
  readonly format: string;
  /** Where a description ends, if not with its line. */
  readonly afterD?: number | undefined;
}

/** X and Y name nothing, since some countries call the northing X. */
const HEADINGS = {
  P: /^\W*(p|pt|point|no|nr|num|number|id|name)([\s_]*(no|nr|num|number|id|name))?\W*$/i,
  N: /^\W*(n|north\w*)\b/i,
  E: /^\W*(e|east\w*)\b/i,
  Z: /^\W*(z|h|rl|elev\w*|height|level)\b/i,
  D: /^\W*((raw|full|point)[\s_]*)?(d|desc\w*|code)\b/i,
};

function fromHeader(cells: readonly string[]): Columns | undefined {
  const [p, N, E, z, d] = LETTERS.map((letter) => cells.findIndex((cell) => HEADINGS[letter].test(cell))) as [
    number,
    number,
    number,
    number,
    number,
  ];
  // An unknown heading is taken for what usually stands there, if the coordinates stand where they usually do.
  const usual = Math.min(N, E) <= 1 && Math.abs(N - E) === 1;
  if (N < 0 || E < 0 || (z < 0 && !usual)) return undefined;
  const named = [p, N, E, z, d];
  const or = (found: number, place: number): number => (found < 0 && usual && !named.includes(place) ? place : found);
  const Z = or(z, Math.max(N, E) + 1);
  const places = { P: or(p, 0), N, E, Z, D: or(d, Math.max(N, E, Z) + 1) };
  if (Z < 0) return undefined;
  const format = LETTERS.filter((letter) => places[letter] >= 0)
    .sort((a, b) => places[a] - places[b])
    .join("");
  const followed = cells.slice(places.D + 1).some((cell) => cell.trim() !== "");
  return { ...places, format, afterD: followed ? places.D + 1 : undefined };
}

export function columnsOf(given: string | undefined, heading: readonly (readonly string[])[]): Columns {
  const spelt = heading.map(fromHeader).findLast(Boolean);
  if (given && spelt && !spelt.format.startsWith(given)) {
    throw new Refusal(
      "invalid_input",
      `Its header gives the columns as ${spelt.format}, but format says ${given}. Correct format, or leave it out.`,
    );
  }
  if (spelt) return given && !given.includes("D") ? { ...spelt, format: given, D: -1 } : spelt;
  if (!given) {
    throw new Refusal("ambiguous", "Nothing in it says whether northing or easting comes first. Pass format.", {
      candidates: ["PNEZD", "PENZD", "PNEZ", "PENZ", "NEZD", "ENZD", "NEZ", "ENZ"],
    });
  }
  const at = (letter: string): number => given.indexOf(letter);
  return { format: given, P: at("P"), N: at("N"), E: at("E"), Z: at("Z"), D: at("D") };
}
