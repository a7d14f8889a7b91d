import { parentPort } from "node:worker_threads";
import { IfcAPI, type PlacedGeometry } from "web-ifc";
import { bundledFile } from "../../../core/bundled.ts";
import { startUnhurried } from "../../../core/v8.ts";
import { joinMeshes, type Mesh, weld } from "../../../geometry/mesh.ts";
import type { Delivered, Delivery, Order } from "./messages.ts";

/** The default of 12 makes a round column 4.5 % too small. */
const CIRCLE_SEGMENTS = 32;
/** A position and a normal. */
const STRIDE = 6;
/** A face without area, which leaves nothing out. */
const HARMLESS = /No basis found for brep/;

let complaint: string | undefined;

// The engine reports through the console, and the process's standard output belongs to the protocol.
for (const method of ["log", "info", "warn", "error"] as const) {
  console[method] = (line: unknown): void => {
    if (!HARMLESS.test(String(line))) complaint ??= String(line).replace(/^(\[.*?\])+\s*/, "");
  };
}
// Its loader is CommonJS, and reads this although it is told where its file is.
Object.assign(globalThis, { __dirname: "." });
const engine = new IfcAPI();
await startUnhurried(() => engine.Init((name) => bundledFile(name), true));

/** The engine gives single-precision points about each solid's centre, a double-precision matrix, and Y up. */
function placedSolid(model: number, { geometryExpressID, flatTransformation }: PlacedGeometry): Mesh {
  const geometry = engine.GetGeometry(model, geometryExpressID);
  const points = engine.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
  const triangles = engine.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
  geometry.delete();
  const { positions, indices } = weld(points, triangles, 1e-7, STRIDE);
  const [xx = 0, xy = 0, xz = 0, , yx = 0, yy = 0, yz = 0, , zx = 0, zy = 0, zz = 0, , ox = 0, oy = 0, oz = 0] =
    flatTransformation;
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] as number;
    const y = positions[at + 1] as number;
    const z = positions[at + 2] as number;
    positions[at] = xx * x + yx * y + zx * z + ox;
    positions[at + 1] = -(xz * x + yz * y + zz * z + oz);
    positions[at + 2] = xy * x + yy * y + zy * z + oy;
  }
  const mirrored = xx * (yy * zz - yz * zy) - yx * (xy * zz - xz * zy) + zx * (xy * yz - xz * yy) < 0;
  return { positions, indices: mirrored ? indices.reverse() : indices };
}

function meshOf(model: number, record: number): Mesh {
  const solids: Mesh[] = [];
  engine.StreamMeshes(model, [record], ({ geometries }) => {
    for (let place = 0; place < geometries.size(); place++) {
      const solid = placedSolid(model, geometries.get(place));
      if (!solid.positions.every(Number.isFinite)) complaint ??= "a coordinate is not a number";
      else if (solid.indices.length > 0) solids.push(solid);
    }
  });
  return joinMeshes(solids);
}

function fill({ text, records, reached }: Order): Delivery {
  const model = engine.OpenModel(text, { CIRCLE_SEGMENTS, TAPE_SIZE: 1 << 22 });
  const products: Delivered[] = [];
  const meshes = records.map((record, place) => {
    Atomics.store(reached, 0, place);
    complaint = undefined;
    const mesh = meshOf(model, record);
    products.push({ positions: mesh.positions.length, indices: mesh.indices.length, solids: mesh.solids, complaint });
    return mesh;
  });
  engine.CloseModel(model);
  const positions = new Float64Array(products.reduce((sum, product) => sum + product.positions, 0));
  const indices = new Uint32Array(products.reduce((sum, product) => sum + product.indices, 0));
  let [position, index] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, position);
    indices.set(mesh.indices, index);
    position += mesh.positions.length;
    index += mesh.indices.length;
  }
  return { positions, indices, products };
}

parentPort?.on("message", (order: Order) => {
  const delivery = fill(order);
  parentPort?.postMessage(delivery, [delivery.positions.buffer, delivery.indices.buffer] as ArrayBuffer[]);
});
