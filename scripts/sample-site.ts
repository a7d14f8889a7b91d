// A made-up site, as the steps that build it: a hillside survey, a building pad, a pond, a road and a drain.
const [EAST, NORTH] = [482_000, 5_412_000];
const at = (x: number, y: number, ...z: number[]): number[] => [EAST + x, NORTH + y, ...z];

function groundAt(x: number, y: number): number {
  const hill = (cx: number, cy: number, spread: number): number =>
    Math.exp(-((x - cx) ** 2 + (y - cy) ** 2) / spread ** 2);
  return (
    96 +
    0.03 * x +
    0.015 * y +
    7 * hill(150, 150, 55) -
    2.5 * hill(55, 50, 45) +
    0.4 * Math.sin(x / 17) * Math.cos(y / 23)
  );
}

/** On a 5 m grid, with the inner points shifted as a surveyor's would be. */
function survey(): number[][] {
  return Array.from({ length: 61 * 41 }, (_, point) => {
    const [column, row] = [point % 61, Math.floor(point / 61)];
    const shift = column % 60 === 0 || row % 40 === 0 ? 0 : 1.5;
    const [x, y] = [column * 5 + shift * Math.sin(point * 12.9), row * 5 + shift * Math.cos(point * 78.2)];
    return at(x, y, groundAt(x, y)).map((value) => Number(value.toFixed(3)));
  });
}

const outer = [{ type: "grade_to_surface", cut_slope: "2:1", fill_slope: "3:1" }];
const pad = [
  at(110, 85, 104),
  at(200, 85, 104),
  at(200, 115, 104),
  at(160, 115, 104),
  at(160, 140, 104),
  at(110, 140, 104),
];
const pond = [at(35, 45, 96.8), at(75, 45, 96.8), at(82, 68, 96.8), at(58, 80, 96.8), at(35, 70, 96.8)];
const pvis = [
  { station: 0, elevation: 96.5 },
  { station: 130, elevation: 99.5, curve_length: 60 },
  { station: 230, elevation: 105.4, curve_length: 70 },
  { station: 310, elevation: 106.6 },
];

const STEPS: [operation: string, args: Record<string, unknown>][] = [
  ["document.create", { name: "Sample site" }],
  ["surface.create_tin", { new_name: "Existing" }],
  ["surface.add_data", { name: "Existing", vertices: survey() }],
  ["grading.create_geometric", { name: "Pad", source: pad, surface: "Existing", outer }],
  [
    "grading.create_geometric",
    {
      name: "Pond",
      source: pond,
      surface: "Existing",
      outer: [{ type: "offset", distance: 2 }, ...outer],
      inner: [{ type: "grade_to_depth", depth: 2.5, slope: 3 }],
    },
  ],
  ["surface.create_tin", { new_name: "Design" }],
  ["surface.paste", { name: "Design", sources: ["Existing", "Pad", "Pond"] }],
  [
    "alignment.create_by_pis",
    { new_name: "Access road", pis: [at(5, 15), at(170, 25), at(285, 130)], radii: [120], spirals: [30] },
  ],
  ["profile.create_layout", { alignment: "Access road", new_name: "Road level", pvis }],
  ["pipes.create_network", { new_name: "Storm", surface: "Design" }],
  [
    "pipes.add_structures",
    {
      network: "Storm",
      structures: [at(120, 92), at(104, 62), at(86, 56)].map((position) => ({ position, size: "1200 mm" })),
    },
  ],
  [
    "pipes.add_pipes",
    {
      network: "Storm",
      pipes: [
        { from: "S1", to: "S2", size: "300 mm", start_invert: 99.6, end_invert: 97.4 },
        { from: "S2", to: "S3", size: "375 mm", start_invert: 96.6, end_invert: 95.6 },
      ],
    },
  ],
];

export const SAMPLE_SITE = STEPS.map(([operation, args]) => ({ operation, args }));
