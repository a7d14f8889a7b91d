// Differences, intersections and unions of solids.
import type { Manifold, ManifoldToplevel } from "manifold-3d";
import { type Mesh, weld } from "../mesh.ts";
import { sealed } from "../mesh-volume.ts";
import { commonBox } from "../proximity.ts";
import { HoledBlock } from "./blocks.ts";
import type { Plane } from "./cutters.ts";
import { clearedOf } from "./flush.ts";
import { closedFaces, clustersOf, isCurved, reaches, shareLeft, volumeByClipping } from "./overlaps.ts";
import { pierced } from "./pierced.ts";
import { type Polyhedron, polyhedronOf, signedVolume, triangulated } from "./polyhedron.ts";
import { ShapeError } from "./shape-error.ts";
import { extrapolated, Solid } from "./solid.ts";

/** In m. Points nearer to each other than this are one point. */
const WELD = 1e-8;
/** With more corners than this, a union is not made a second time with finer curves. */
const MOST_REFINED_CORNERS = 4000;
/** One boolean cannot be interrupted, and this many corners take some seconds. */
const MOST_CORNERS = 3_000_000;

const cornersIn = (solids: readonly Solid[]): number =>
  solids.reduce((sum, solid) => sum + solid.faces(1).corners.length, 0);

/** Undefined unless every one is convex. */
function convexes(solids: readonly Solid[], fineness: number): (readonly Plane[])[] | undefined {
  const all = solids.map((solid) => solid.planes(fineness));
  return all.every((planes) => planes !== undefined) ? all : undefined;
}

const meshOf = (solid: Solid, fineness: number): Mesh => {
  const { positions, indices } = triangulated(closedFaces(solid, fineness));
  return sealed(weld(positions, indices, WELD));
};

/** Thrown by a boolean that needs the engine before it has been given one. Nothing is left half made. */
export class EngineNeeded extends Error {}

export class Booleans {
  /** Most shapes need none, and it takes as long to load as a thousand of them do to make. */
  loaded: ManifoldToplevel | undefined;

  private get engine(): ManifoldToplevel {
    if (!this.loaded) throw new EngineNeeded();
    return this.loaded;
  }

  /** Runs a boolean on meshes, and gives the engine's memory back. */
  #run(meshes: readonly Mesh[], operate: (solids: Manifold[]) => Manifold): Polyhedron {
    const { Manifold, Mesh64 } = this.engine;
    if (meshes.reduce((sum, { indices }) => sum + indices.length, 0) > MOST_CORNERS) {
      throw new ShapeError(`one of its booleans has over ${MOST_CORNERS / 3} triangles`);
    }
    const made: Manifold[] = [];
    try {
      for (const { positions: vertProperties, indices: triVerts } of meshes) {
        made.push(new Manifold(new Mesh64({ numProp: 3, vertProperties, triVerts })));
      }
      const result = operate([...made]);
      made.push(result);
      const { vertProperties: positions, triVerts: indices } = result.getMesh64();
      return polyhedronOf({ positions, indices });
    } catch (error) {
      if ((error as Error).name !== "ManifoldError") throw error;
      throw new ShapeError("a solid in one of its booleans is not closed");
    } finally {
      for (const solid of made) solid.delete();
    }
  }

  /** What the cutters leave of a solid. A surface cuts nothing, only convex cutters cut one, and the result says so. */
  difference(solid: Solid, all: readonly Solid[]): Solid {
    const cutters = all.filter((cutter) => reaches(solid, cutter));
    if (cutters.length === 0) return solid;
    const curved = solid.curved || isCurved(cutters);
    const isSolid = solid.isClosed() && cutters.every((cutter) => cutter.isClosed());
    if (solid.uncut || !isSolid) {
      const convex = solid.uncut ? undefined : convexes(cutters, 1);
      const faces = convex ? pierced(solid.mesh(), convex) : solid.faces(1);
      return new Solid({ curved: false, uncut: !convex, faces: () => faces, volume: () => undefined });
    }
    // The volume is taken from the first solid with every cutter since, so that what lies between is never made.
    const cut = { whole: solid.cut?.whole ?? solid, cutters: solid.cut?.cutters.concat(cutters) ?? cutters };
    const share = (fineness: number): number => {
      const quick = shareLeft(cut.whole, cut.cutters, fineness);
      if (!Number.isNaN(quick)) return quick;
      return signedVolume(left.faces(fineness)) / signedVolume(closedFaces(cut.whole, fineness));
    };
    const boxes = solid.isBlock() && cutters.every((one) => one.isBlock()) && cutters.map((one) => one.box());
    const holed = boxes ? HoledBlock.of(solid.box(), boxes) : undefined;
    const left: Solid = new Solid({
      curved,
      sound: true,
      cut,
      faces: (fineness) => holed?.faces() ?? this.#cutMeshes(solid, cutters, fineness),
      volume: () => holed?.volume() ?? ((cut.whole.volume() as number) * Math.max(extrapolated(curved, share), 0) || 0),
      box: () => solid.box(),
    });
    return left;
  }

  #cutMeshes(solid: Solid, cutters: readonly Solid[], fineness: number): Polyhedron {
    const whole = meshOf(solid, fineness);
    const meshes = cutters.map((cutter) => meshOf(cutter, fineness));
    return this.#run([whole, ...clearedOf(whole, meshes)], this.engine.Manifold.difference);
  }

  intersection(a: Solid, b: Solid): Solid {
    return new Solid({
      curved: a.curved || b.curved,
      sound: true,
      faces: (fineness) => this.#run([meshOf(a, fineness), meshOf(b, fineness)], this.engine.Manifold.intersection),
      box: () => commonBox(a.box(), b.box()),
      planes: (fineness) => convexes([a, b], fineness)?.flat(),
    });
  }

  /** The space that closed solids take up together, in m³. Where they overlap it counts once. */
  unionVolume(solids: readonly Solid[]): number {
    return clustersOf(solids).reduce((sum, cluster) => sum + this.#clusterVolume(cluster), 0);
  }

  #clusterVolume(solids: readonly Solid[]): number {
    const apart = solids.reduce((sum, solid) => sum + (solid.volume() as number), 0);
    if (solids.length === 1) return apart;
    const quick = volumeByClipping(solids);
    if (!Number.isNaN(quick)) return quick;
    const share = (fineness: number): number => {
      const meshes = solids.map((solid) => meshOf(solid, fineness));
      const each = meshes.reduce((sum, mesh) => sum + signedVolume(polyhedronOf(mesh)), 0);
      return signedVolume(this.#run(meshes, this.engine.Manifold.union)) / each;
    };
    return apart * extrapolated(isCurved(solids) && cornersIn(solids) <= MOST_REFINED_CORNERS, share);
  }
}
