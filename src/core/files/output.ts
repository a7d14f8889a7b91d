import { extname } from "node:path";
import { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Context, Step } from "../registry/operation.ts";
import { checkReplaceable } from "./access.ts";
import { type Stamp, stampOf } from "./disk.ts";
import { Replacement } from "./replacement.ts";

export const overwriteInput = z.boolean().default(false).describe("Whether an existing file may be replaced.");

/** A file that a plan will write. */
export interface Output {
  readonly path: string;
  /** The file that it replaces, so that the plan goes stale when that one changes. */
  readonly replaces: Stamp | null;
}

interface OutputRequest {
  readonly kind: string;
  /** What happens to it: "Export 12 rows to". */
  readonly verb: string;
  readonly path: string;
  readonly overwrite: boolean;
  readonly extensions: readonly string[];
  /** Whatever else carrying it out needs. */
  readonly args?: object;
}

/** The step that writes a file, once the path guard agrees. Nothing is overwritten unless the plan says so. */
export async function planOutput(
  request: OutputRequest,
  { paths }: Pick<Context, "paths">,
): Promise<Step & { output: Output }> {
  const { kind, verb, extensions } = request;
  const path = paths.output(request.path);
  if (!extensions.includes(extname(path).toLowerCase())) {
    throw new Refusal("invalid_input", `The path must end in ${extensions.join(" or ")}, which ${path} does not.`);
  }
  const replaces = await stampOf(path);
  if (replaces && !request.overwrite) {
    throw new Refusal("already_exists", `${path} exists. Choose another name, or pass overwrite: true.`);
  }
  await checkReplaceable(path);
  const output = { path, replaces };
  const args = { ...request.args, ...output };
  const before = { file: replaces ? path : null };
  return {
    output,
    summary: `${verb} ${path}${replaces ? ", overwriting it" : ""}`,
    changes: [{ kind, mode: "external", args, before, expected: { file: path }, outputs: [output] }],
    warnings: replaces ? [`${path} exists and will be overwritten.`] : [],
  };
}

/** Writes a planned file whole or not at all. `check` reads the bytes that the disk must give back, and throws to stop it. */
export async function writeOutput(
  { path, replaces }: Output,
  content: Buffer,
  { call }: { readonly call: Pick<Context["call"], "signal"> },
  check?: (readBack: Buffer) => Promise<void>,
): Promise<{ file: string; bytes: number }> {
  const replacement = await Replacement.lock(path, call.signal);
  try {
    await replacement.write(content, async () => check?.(content));
    await replacement.commit(replaces);
    return { file: path, bytes: content.length };
  } finally {
    await replacement.release();
  }
}
