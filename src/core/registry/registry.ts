import { nearest } from "../answers/names.ts";
import { groupBy } from "../collections.ts";
import type { Model } from "../documents/model.ts";
import { Refusal } from "../refusal.ts";
import { type Operation, suits } from "./operation.ts";

/** What is known of an operation before its code is loaded. Policy judges by it. */
export type Listing = Pick<Operation, "name" | "port" | "effect">;

export type Group = () => Promise<readonly Operation[]>;

export const listingOf = ({ name, port, effect }: Operation): Listing => ({ name, port, effect });

/** Every operation. Tools, the command line, scripts, search and the reference all come from here. */
export class Registry {
  readonly all: readonly Listing[];
  readonly #byName: Map<string, Listing[]>;
  readonly #loaders = new Map<Listing, () => Promise<Operation>>();

  /** `listings` are by group, in the order of its operations. */
  constructor(groups: readonly Group[], listings: readonly (readonly Listing[])[]) {
    this.all = listings.flat();
    this.#byName = groupBy(this.all, ({ name }) => name);
    for (const [row, group] of groups.entries()) {
      let loading: ReturnType<Group> | undefined;
      for (const [place, listing] of listings[row]?.entries() ?? []) {
        this.#loaders.set(listing, async () => {
          loading ??= group();
          return (await loading)[place] as Operation;
        });
      }
    }
  }

  load(listings: readonly Listing[]): Promise<Operation[]> {
    return Promise.all(listings.map((listing) => this.#loaders.get(listing)?.() as Promise<Operation>));
  }

  /** The operations of this name, one for each port that has it. */
  named(name: string): [Listing, ...Listing[]] {
    const found = this.#byName.get(name);
    if (found) return found as [Listing, ...Listing[]];
    throw new Refusal("not_found", `There is no operation "${name}". The docs tool searches them.`, {
      candidates: nearest(name, this.#byName.keys(), (known) => [known]).slice(0, 5),
    });
  }

  /** The operation of this name that suits the model. */
  async find(name: string, model: Model, args: unknown = {}): Promise<Operation> {
    const named = this.named(name);
    const suiting = await this.load(named.filter((candidate) => suits(candidate, model)));
    const main = suiting.find(({ port }) => port !== model.guest?.port);
    const guest = suiting.find(({ port }) => port === model.guest?.port);
    const accepts = ({ input }: Operation): boolean => input.safeParse(args).success;
    if (guest && (!main || (accepts(guest) && (model.guest?.leads(name, args) || !accepts(main))))) return guest;
    if (main) return main;
    if (named.some(({ port }) => port === model.guest?.port))
      throw new Refusal(
        "unsupported",
        `${name} changes ${model.guest?.port} objects, which this document only lets be read. Export them, and change the copy.`,
      );
    const [needed, served] = [named.map(({ port }) => port), Object.keys(model.ports)];
    const own = model.instead?.[name];
    const lacking = Object.entries(model.lacks ?? {}).find(([port]) => needed.some((one) => one === port));
    const reason = own ? `Use ${own}.` : lacking?.[1];
    throw new Refusal(
      "unsupported",
      `${name} is for ${needed.join(" or ")} documents; this one is ${served.join(", ")}.${reason ? ` ${reason}` : ""}`,
    );
  }
}
