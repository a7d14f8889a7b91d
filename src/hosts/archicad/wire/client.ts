import { batchesOf } from "../../../core/collections.ts";
import { Refusal } from "../../../core/refusal.ts";
import type { Call } from "../../../core/runtime/call.ts";
import type { Connection } from "./connection.ts";
import { type ErrorBody, refusalOf } from "./errors.ts";
import { hazardOf } from "./hazards.ts";
import { hasTapir, type Release } from "./release.ts";

export const TAPIR_NAMESPACE = "TapirCommand";
/** Elements, or property values, in one request. Archicad's window is frozen while it answers one. */
export const BATCH = 5000;

export const TAPIR_ADDS =
  "Installing the free Tapir add-on (github.com/ENZYME-APD/tapir-archicad-automation) adds the project's name, " +
  "materials, hosts and parts, true shapes, creating, moving and deleting, selecting, Teamwork, saving and IFC export.";

/** Sends one command and unwraps its answer. Built-in names begin with `API.`, and all others are Tapir's. */
export async function exchange<T>(
  connection: Connection,
  name: string,
  parameters: object,
  signal: AbortSignal,
): Promise<T> {
  const builtIn = name.startsWith("API.");
  const addOnCommandId = { commandNamespace: TAPIR_NAMESPACE, commandName: name };
  const envelope = await (builtIn
    ? connection.send(name, parameters, signal)
    : connection.send("API.ExecuteAddOnCommand", { addOnCommandId, addOnCommandParameters: parameters }, signal));
  if (!envelope.succeeded) throw refusalOf(name, envelope.error);
  const result = (envelope.result ?? {}) as { addOnCommandResponse?: object };
  if (builtIn) return result as T;
  const payload = (result.addOnCommandResponse ?? {}) as { error?: ErrorBody; executionResult?: { error?: ErrorBody } };
  const error = payload.error ?? payload.executionResult?.error;
  if (error) throw refusalOf(name, error);
  return payload as T;
}

/** One caller's way to one Archicad. It never sends what is known to crash that release. */
export class Client {
  constructor(
    private readonly connection: Connection,
    readonly release: Release,
    readonly call: Call,
  ) {}

  has(tapirVersion?: string): boolean {
    return hasTapir(this.release, tapirVersion);
  }

  needTapir(purpose: string, version?: string): void {
    if (this.has(version)) return;
    const { tapir } = this.release;
    throw new Refusal(
      "unsupported",
      tapir
        ? `${purpose} needs Tapir ${version} or later, and this is ${tapir}. Update the add-on.`
        : `${purpose} needs Tapir, which this Archicad lacks. ${TAPIR_ADDS}`,
    );
  }

  needArchicad(purpose: string, version: number): void {
    const { archicad } = this.release;
    if (archicad < version)
      throw new Refusal("unsupported", `${purpose} needs Archicad ${version} or later, and this is ${archicad}.`);
  }

  /** Asks the running Tapir, since the version that a command is labelled with is not always the first that has it. */
  async needCommand(purpose: string, commandName: string, since: string): Promise<void> {
    this.needTapir(purpose);
    const addOnCommandId = { commandNamespace: TAPIR_NAMESPACE, commandName };
    if ((await this.send<{ available: boolean }>("API.IsAddOnCommandAvailable", { addOnCommandId })).available) return;
    throw new Refusal(
      "unsupported",
      `${purpose} needs ${commandName}, which Tapir ${this.release.tapir} lacks. Update the add-on to ${since} or later.`,
    );
  }

  async send<T>(name: string, parameters: object = {}): Promise<T> {
    if (!name.startsWith("API.")) this.needTapir(name);
    const hazard = hazardOf(name, parameters, this.release);
    if (hazard) throw new Refusal("unsupported", `${name} was not sent: ${hazard}.`);
    return exchange<T>(this.connection, name, parameters, this.call.signal);
  }

  /** Asks about items a batch at a time. The list under `key` has an entry for each, and is all that relates them. */
  async each<Item, Entry>(
    name: string,
    key: string,
    items: readonly Item[],
    parametersOf: (batch: Item[]) => object,
  ): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const batch of batchesOf(items, BATCH)) {
      if (items.length > BATCH) this.call.progress(name, entries.length / items.length);
      const list = (await this.send<Record<string, Entry[] | undefined>>(name, parametersOf(batch)))[key];
      if (list?.length !== batch.length) {
        throw new Refusal("internal_error", `${name} answered for ${list?.length ?? 0} of ${batch.length} items.`);
      }
      entries.push(...list);
    }
    return entries;
  }
}
