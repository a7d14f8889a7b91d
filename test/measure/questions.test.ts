// Questions from ifc-bench (Sylvain Hellin, CC BY 4.0) about its duplex, each answered in at most two calls.
// The published answers are unchecked, so each figure here is also worked out with IfcOpenShell.
import { expect, test } from "vitest";
import { about } from "../modelling/support.ts";
import { corpus, needPython, needShared, python } from "../support/outside.ts";
import { open } from "../support/server.ts";

const DUPLEX = corpus("revit2011-duplex.ifc");
const where = (field, op, value) => ({ field, op, value });
const EXTERIOR = { category: "Wall", where: [where("type", "contains", "Exterior")] };
const column = async (model, field, selection) =>
  (await model.rows({ ...selection, fields: [field] })).map((row) => row[field]);
const total = async (model, field, selection) => (await model.rows({ ...selection, sum: [field] }))[0][field];
const counted = async (model, selection) => (await model.call("query", selection)).total;

/** The question, its key in duplex.py, the answer, and how to get it. */
const QUESTIONS = [
  [
    "What is the height of the ceiling in room A203?",
    "height_a203",
    [2.581],
    (m) => column(m, "height", { category: "Room", where: [where("number", "=", "A203")] }),
  ],
  [
    "What is the width of the door 1hOSvn6df7F8_7GcBWlRGQ?",
    "door_width",
    [1.25],
    (m) => column(m, "width", { ids: ["1hOSvn6df7F8_7GcBWlRGQ"] }),
  ],
  [
    "What is the floor-to-floor height between the ground floor and first floor?",
    "elevations",
    [-1.25, 0, 3.1, 6],
    (m) => column(m, "elevation", { category: "Level", sort: ["elevation"] }),
  ],
  [
    "What is the total area of glazing on the façade?",
    "window_area",
    65.942,
    (m) => total(m, "area", { category: "Window" }),
  ],
  [
    "What is the depth of the foundation?",
    "footing_depths",
    [0.3],
    async (m) => [...new Set(await column(m, "height", { category: "Footing" }))],
  ],
  [
    "What is the thickness of the external walls?",
    "wall_thickness",
    [0.417],
    async (m) => [...new Set(await column(m, "thickness", EXTERIOR))],
  ],
  [
    "What is the thickness of the insulation of the external walls?",
    "insulation_thickness",
    0.05,
    async (m) => {
      const [id] = await column(m, "id", EXTERIOR);
      return (await m.read("elements.get", { id })).materials.find(({ name }) => name.includes("Insulation")).thickness;
    },
  ],
  [
    "What is the total volume of insulation material needed?",
    "insulation_volume",
    13.358,
    async (m) =>
      (await m.rows({ ...EXTERIOR, group_by: ["material"], sum: ["volume"] })).find(({ material }) =>
        material.includes("Insulation"),
      ).volume,
  ],
  [
    "What is the volume of concrete required for the foundation?",
    "footing_volume",
    16.528,
    (m) => total(m, "volume", { category: "Footing" }),
  ],
  [
    "How many interior doors are there in this building?",
    "interior_doors",
    10,
    (m) => counted(m, { category: "Door", where: [where("IsExternal", "=", false)] }),
  ],
  [
    "How many rooms are there in house A?",
    "rooms_a",
    10,
    (m) => counted(m, { category: "Room", where: [where("number", "starts_with", "A")] }),
  ],
  [
    "How many bedrooms are there?",
    "bedrooms",
    4,
    (m) => counted(m, { category: "Room", where: [where("name", "contains", "bedroom")] }),
  ],
  [
    "How many steps does the stair in house A have?",
    "risers",
    [16],
    (m) => column(m, "NumberOfRiser", { category: "Stair", where: [where("in_rooms", "=", "A105")] }),
  ],
  [
    "What is the GUID of the ceiling in the living room of house A?",
    "ceiling_a102",
    ["3bXiCStxP6Fgxdej$yc50n"],
    (m) => column(m, "id", { category: "Ceiling", where: [where("in_rooms", "=", "A102")] }),
  ],
];

test.for(QUESTIONS)("%s", async ([, , answer, ask], context) => {
  needShared(context);
  const model = await open(DUPLEX);
  const callTool = model.client.callTool.bind(model.client);
  let calls = 0;
  model.client.callTool = (...args) => {
    calls++;
    return callTool(...args);
  };
  expect(await ask(model)).toEqual(about(answer, 2));
  expect(calls).toBeLessThanOrEqual(2);
});

test("IfcOpenShell gives the same answers", (context) => {
  needShared(context);
  needPython(context);
  expect(python("duplex.py", DUPLEX)).toEqual(
    Object.fromEntries(QUESTIONS.map(([, key, answer]) => [key, about(answer, 2)])),
  );
});
