// The stand-in's bundle. `probe` runs code that a test sends, which no real add-in does.
import type { Start } from "../../../addins/bridge/script/addin.ts";
import { Refusal } from "../../../src/core/refusal.ts";

const type = (name) => clr.type(`StandIn.${name}`);

function write({ name }, { Context: model }) {
  using transaction = type("Transaction").new(model);
  model.Note(name);
  transaction.Commit();
}

export const start: Start<unknown> = (model) => {
  model.add_Changed((what) => what === "lasting" && model.Note("heard"));
  const probe = ({ code }, call) => new Function("type", "model", "call", code)(type, call.Context, call);
  return {
    probe: { effect: "read", run: probe },
    "probe.write": { effect: "edit", run: probe },
    echo: {
      effect: "read",
      run(args, call) {
        for (const array of call.Arrays) call.Attach(array);
        return args;
      },
    },
    history: {
      effect: "read",
      run() {
        const history = clr.list(model.History);
        model.History.Clear();
        return history;
      },
    },
    points: {
      effect: "read",
      run: ({ count }, call) =>
        call.Attach(clr.pluck(model.Vertices(count), ["Location.X", "Location.Y", "Location.Z"])),
    },
    refuse: {
      effect: "read",
      run() {
        throw new Refusal("ambiguous", "Two match.", { candidates: ["a", "b"] });
      },
    },
    write: { effect: "edit", run: write },
    "elements.delete": { effect: "delete", run: write },
    empty: { effect: "unbounded", run: write },
    code: {
      effect: "code",
      run({ mode, bare }, call) {
        using transaction = bare ? null : type("Transaction").new(model);
        const result = call.RunCode(transaction, model);
        if (mode === "commit") transaction.Commit();
        return result;
      },
    },
  };
};
