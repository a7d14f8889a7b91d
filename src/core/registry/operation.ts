import type { z } from "zod";
import type { Document } from "../documents/document.ts";
import type { Answer, Model, Ports, PortViews } from "../documents/model.ts";
import type { PathGuard } from "../paths/guard.ts";
import type { Blank, Subject as Depicted } from "../pictures/subject.ts";
import type { Subject } from "../policy/rules.ts";
import type { Call } from "../runtime/call.ts";
import type { Workspace } from "../workspace.ts";
import type { Change } from "../write/change.ts";
import type { PlanMemory, PlannedModel } from "../write/plan-state.ts";

/** What an operation does to the world. Profiles allow effects. */
export type Effect = ReadEffect | WriteEffect;
/** `show` selects, highlights or zooms in a program's window. */
type ReadEffect = "read" | "show";
type WriteEffect =
  /** Creates or changes things inside a model. */
  | "edit"
  | "delete"
  /** Saves or exports. */
  | "output"
  /** Launches a program, or opens, closes or syncs in it. */
  | "program"
  /** Empties categories, or runs a host's command whose effect is not known. */
  | "unbounded"
  /** Runs code outside the sandbox. */
  | "code";

/** `any` suits every document, and `none` needs no document at all. */
type PortName = keyof Ports | "any" | "none";

export interface Context<P extends PortName = "any"> {
  readonly port: P extends keyof Ports ? Ports[P] : undefined;
  readonly model: Model;
  readonly document: Document;
  readonly call: Call;
  readonly paths: PathGuard;
  /** For an operation that runs other operations. */
  readonly workspace: Workspace;
  /** Another document, by id or path. */
  open(document: string): Promise<Model>;
  /** Refuses unless policy allows this too. For an operation whose effect depends on its arguments. */
  permit(subject: Subject): void;
}

type Viewing<P extends PortName> = Context<P> & (P extends keyof PortViews ? PortViews[P] : unknown);

export type ReadContext<P extends PortName = "any"> = Viewing<P> & {
  /** The changes behind a token of this document, for a preview. */
  planned(token: string): readonly Change[];
};

export type PlanContext<P extends PortName = "any"> = Viewing<P> & {
  /** What later steps call the element that this step creates: `$1` for the first step. More are `$1.2`, `$1.3`. */
  readonly newId: string;
  /** The changes of the steps before this one. */
  readonly earlier: readonly Change[];
  /** The model as those leave it. */
  readonly soFar: PlannedModel;
  readonly memory: PlanMemory;
  /** The earlier change that creates `$1`. Undefined for a real id, and a refusal for a name that no step gave. */
  creationOf(id: string): Change | undefined;
};

/** One step, reduced to changes. */
export interface Step {
  /** What a person approves: "Set FireRating to EI30 on 12 elements". */
  readonly summary: string;
  readonly changes: readonly Change[];
  readonly warnings?: readonly string[];
  /** Files that it replaces besides its changes' outputs, through plans of its own. */
  readonly alsoReplaces?: readonly string[];
}

/** What a host must know of an operation to say whether it can carry it out. */
export interface Traits {
  /** Why only a running program can do it, as in "the program lays tables out". A plain file refuses it. */
  readonly needsProgram?: string;
  /** The program opens or writes a file by itself, so it must be on this computer. */
  readonly programUsesFiles?: true;
}

interface Declared<P extends PortName, Input extends z.ZodType> extends Traits {
  /** `group.verb`. Operations on different ports may share a name. */
  readonly name: string;
  readonly port: P;
  readonly description: string;
  /** Other words that people search for it by, which its description has no need of. */
  readonly alsoCalled?: string;
  readonly input: Input;
  readonly example: z.input<Input>;
}

export interface ReadOperation<P extends PortName = PortName, Input extends z.ZodType = z.ZodType>
  extends Declared<P, Input> {
  readonly effect: ReadEffect;
  /** The arguments with which this adds to an answer of the `docs` tool, or undefined when it has nothing to add. */
  documents?(request: {
    search: string | undefined;
    name: string | undefined;
    host: string | undefined;
  }): z.input<Input> | undefined;
  /** An answer's `png`, if it has one, is handed over as a picture. Its `notes` may hold `false` for one that does not apply. */
  run(args: z.output<Input>, context: ReadContext<P>): Promise<Answer>;
  /** What its picture shows, for other outputs. `viewing` gives both this and `run`. */
  subject?(args: z.output<Input>, context: ReadContext<P>): Promise<Depicted | Blank>;
}

export interface WriteOperation<P extends PortName = PortName, Input extends z.ZodType = z.ZodType>
  extends Declared<P, Input> {
  readonly effect: WriteEffect;
  /** `plan` reads no other file, document or setting, so apply need not run it again on a file that has not changed. */
  readonly readsOnlyItsDocument?: true;
  /** For such an operation, the argument that names one more file which it reads. */
  readonly alsoReads?: string;
  /** Touches nothing, and gives the same changes for the same model, since apply plans again and compares. */
  plan(args: z.output<Input>, context: PlanContext<P>): Promise<Step>;
  /** Carries out this operation's external changes, after the document is written. Without it, the host does. */
  perform?(change: Change, context: Context<P> & { readonly memory: PlanMemory }): Promise<Answer>;
  /** What apply reports of an element that this operation has created, measured on the model as written. */
  measure?(change: Change, id: string, context: Context<P>): Promise<Answer>;
}

export type Operation = ReadOperation | WriteOperation;

export function defineRead<P extends PortName, Input extends z.ZodType>(
  operation: Omit<ReadOperation<P, Input>, "effect"> & { readonly effect?: ReadEffect },
): Operation {
  return { effect: "read", ...operation } as Operation;
}

export function defineWrite<P extends PortName, Input extends z.ZodType>(
  operation: WriteOperation<P, Input>,
): Operation {
  return operation as Operation;
}

export const isRead = (operation: Pick<Operation, "effect">): operation is Pick<ReadOperation, "effect"> =>
  operation.effect === "read" || operation.effect === "show";

export function suits({ port, effect }: Pick<Operation, "port" | "effect">, { ports, guest }: Model): boolean {
  if (port === guest?.port) return effect !== "edit" && effect !== "delete";
  return port === "any" || port === "none" || port in ports;
}

/** The part of a context that depends on the operation. */
export function portOf({ port }: Pick<Operation, "port">, model: Model): Context<PortName>["port"] {
  return port === "any" || port === "none" ? undefined : model.ports[port];
}
