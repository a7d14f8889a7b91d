// Archicad stand-ins in a process of their own, so that the time they take is not counted as the server's.
// The first holds as many elements as the argument says. Each message asks what it has been sent since the last.
import { StandIn } from "../../test/archicad/stand-in/archicad.ts";
import { at, Project } from "../../test/archicad/stand-in/project.ts";

const project = Project.house();
const [structure] = project.materials;
for (let made = project.elements.size - 3; made < Number(process.argv[2]); made++) {
  const [beg, end, floor] = [at(made, 0), at(made, 5), made % 2];
  const values = { "Fire Resistance": `EI${30 * (made % 4)}` };
  project.add("Wall", {
    label: `W${made}`,
    beg,
    end,
    floor,
    z: 3 * floor,
    height: 3,
    thickness: 0.2,
    structure,
    values,
  });
}

// As many commands as Tapir 2.0.1 has.
const known = new StandIn().commands();
const extra = Array.from({ length: 600 }, (_, place) => known[place % known.length]).map((command, place) => ({
  ...command,
  name: `${command.name}V${place}`,
}));
const apps = [
  await StandIn.start({ project, tapir: "2.0.1", checksAnswers: false, extra }),
  await StandIn.start(),
  await StandIn.start({ tapir: null }),
];
// Ports on which nothing listens any more, to make up the 22 of the default range.
const closed = await Promise.all(Array.from({ length: 19 }, () => StandIn.start()));
await Promise.all(closed.map((app) => app.stop()));

process.on("message", () => {
  const [app] = apps;
  const properties = app.sent("API.GetPropertyValuesOfElements").flatMap((one) => one.properties);
  const distinct = new Set(properties.map(({ propertyId }) => propertyId.guid)).size;
  process.send({ requests: app.requests.length, properties: distinct, ms: app.worked, faults: app.faults });
  Object.assign(app, { requests: [], worked: 0 });
});
process.on("disconnect", () => process.exit());
process.send({ ports: [...apps, ...closed].map(({ port }) => port) });
