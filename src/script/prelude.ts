/**
 * Runs inside the sandbox before the script, and builds its whole world from two functions: `send`, which asks the server
 * to run an operation, and `print`. Returns the function that turns whatever the script throws into JSON.
 */
export const PRELUDE = `(send, print, setting) => {
  const { operations, globals } = JSON.parse(setting);
  const plain = (_, value) =>
    value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : typeof value === "bigint" ? String(value) : value;
  const json = (value) => JSON.stringify(value, plain);
  const call = (operation, args, document) => {
    const { answer, refusal } = JSON.parse(send(json([operation, args, document]), new Error().stack));
    if (refusal) throw Object.assign(new Error(), refusal, { refusal });
    return answer;
  };
  const ops = {};
  for (const name of operations) {
    const [group, verb] = name.split(".");
    (ops[group] ??= {})[verb] = (args, document) => call(name, args, document);
  }
  const text = (value) => (typeof value === "object" && !(value instanceof Error) ? json(value) : String(value));
  const log = (...values) => print(values.map(text).join(" "));
  const command = (name, params, document) => call("archicad.command", { name, params }, document);
  Object.assign(globalThis, globals, {
    ops,
    archicad: {
      tapir: command,
      command: (name, ...rest) => command("API." + String(name).replace(/^API[.]/, ""), ...rest),
    },
    result: undefined,
    print: log,
    query: (args, document) => call("query", args, document),
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
  });
  return {
    json,
    explain: (error) =>
      json({
        message: error instanceof Error && !error.refusal ? String(error) : (error?.message ?? text(error)),
        stack: error?.stack,
        refusal: error?.refusal,
      }),
  };
}`;
