// Runs one script in QuickJS and ends. The script has no `process`, `require`, `fetch` or module loader: only the prelude.
import { readFileSync } from "node:fs";
import { type MessagePort, parentPort, receiveMessageOnPort } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { transform } from "sucrase";
import type { Calling, Ended, Start } from "./messages.ts";
import { PRELUDE } from "./prelude.ts";

const LOG_CHARACTERS = 1e6;
const MESSAGE_CHARACTERS = 50e6;
const PAGES_PER_MEGABYTE = 16;
const FILE = "script.ts";

const server = parentPort as MessagePort;
const wasmBinary = readFileSync(new URL("emscripten-module.wasm", import.meta.url)).buffer as ArrayBuffer;

const lineIn = (stack: unknown): number | undefined => Number(/script\.ts:(\d+)/.exec(String(stack))?.[1]) || undefined;

/** QuickJS's own memory limit does not hold in these builds. A cap on the WebAssembly memory does. */
async function createContext(megabytes: number): Promise<QuickJSContext> {
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MEGABYTE,
    maximum: Math.floor(megabytes) * PAGES_PER_MEGABYTE,
  });
  const runtime = (
    await newQuickJSWASMModuleFromVariant(newVariant(variant as never, { wasmBinary, wasmMemory }))
  ).newRuntime();
  runtime.setMaxStackSize(512 * 1024);
  return runtime.newContext();
}

// The worker ends with the script, so no handle is disposed.
function execute(
  vm: QuickJSContext,
  { code, operations, globals, replies, bell, megabytes }: Start,
  log: (text: string) => void,
): Omit<Ended, "logs"> {
  const send = vm.newFunction("send", (request, stack) => {
    const text = vm.getString(request);
    if (text.length > MESSAGE_CHARACTERS)
      throw new RangeError(`The arguments of one call may be at most ${MESSAGE_CHARACTERS / 1e6} MB.`);
    Atomics.store(bell, 0, 0);
    server.postMessage({ request: text, line: lineIn(vm.getString(stack)) } satisfies Calling);
    Atomics.wait(bell, 0, 0);
    return vm.newString(receiveMessageOnPort(replies)?.message);
  });
  const print = vm.newFunction("print", (text) => log(vm.getString(text)));
  const prelude = vm.unwrapResult(vm.evalCode(PRELUDE, "prelude"));
  const tools = vm.unwrapResult(
    vm.callFunction(prelude, vm.undefined, send, print, vm.newString(JSON.stringify({ operations, globals }))),
  );
  const [json, explain] = [vm.getProp(tools, "json"), vm.getProp(tools, "explain")];

  const failed = (error: QuickJSHandle): Omit<Ended, "logs"> => {
    const explained = vm.callFunction(explain, vm.undefined, error);
    const {
      message = "null",
      stack,
      refusal,
    } = explained.error ? {} : JSON.parse(vm.getString(explained.value) || "{}");
    // With no memory left, QuickJS cannot even make the error, and throws null.
    const exhausted = message === "null" || /out of memory/.test(message);
    return {
      failure: {
        message: exhausted ? `The script needs more than its ${megabytes} MB of memory.` : message,
        line: lineIn(stack),
        refusal,
      },
    };
  };

  const started = vm.evalCode(`(async () => {${code}\n;return result})()`, FILE, { type: "global", strict: true });
  if (started.error) return failed(started.error);
  const jobs = vm.runtime.executePendingJobs();
  if (jobs.error) return failed(jobs.error);
  const state = vm.getPromiseState(started.value);
  if (state.type === "rejected") return failed(state.error);
  if (state.type === "pending")
    return { failure: { message: "The script waits for a promise that nothing can settle." } };
  const serialised = vm.callFunction(json, vm.undefined, state.value);
  if (serialised.error) return failed(serialised.error);
  const result = vm.typeof(serialised.value) === "string" ? vm.getString(serialised.value) : undefined;
  if ((result?.length ?? 0) <= MESSAGE_CHARACTERS) return { result };
  return {
    failure: { message: `The script's result is over ${MESSAGE_CHARACTERS / 1e6} MB. Write it to a file instead.` },
  };
}

async function run(start: Start): Promise<Ended> {
  let logs = "";
  const log = (text: string): void => {
    if (logs.length > LOG_CHARACTERS) return;
    logs += `${text.slice(0, LOG_CHARACTERS)}\n`;
    if (logs.length > LOG_CHARACTERS) logs = `${logs.slice(0, LOG_CHARACTERS)}\n… further output was dropped.`;
  };
  try {
    const { code } = transform(start.code, {
      transforms: ["typescript"],
      disableESTransforms: true,
      keepUnusedImports: true,
    });
    const ending = execute(await createContext(start.megabytes), { ...start, code }, log);
    return { ...ending, logs };
  } catch (error) {
    const { loc } = error as { loc?: { line: number } };
    const exhausted = error instanceof WebAssembly.RuntimeError;
    const message = exhausted
      ? `The script needs more than its ${start.megabytes} MB of memory.`
      : String(error).replace(/ \(\d+:\d+\)$/, "");
    return { logs, failure: { message, line: loc?.line } };
  }
}

server.once("message", async (start: Start) => server.postMessage(await run(start)));
