// A relay offers a workstation's programs to a server that cannot reach their pipes. The pipes' secrets stay where they are.
import { Refusal } from "../../core/refusal.ts";
import { type Frame, KIND, type Numbers } from "../frames.ts";
import { parseHead } from "../head.ts";
import { type BridgeCall, type Reply, refusalFrame } from "../messages.ts";
import type { Program, Programs } from "../programs.ts";

const PROTOCOL = 1;
const LIST = "relay.programs";
const LIST_MS = 30_000;

/** One way of reaching a relay. */
export interface Channel {
  call(call: BridgeCall, signal?: AbortSignal): Promise<Reply>;
  close?(): void;
}

/** The server's end. */
export function relayed(channel: Channel): Programs {
  const call = (program: string, call: BridgeCall, signal?: AbortSignal): Promise<Reply> =>
    channel.call(Object.assign({ relay: PROTOCOL, program }, call), signal);
  return {
    call,
    list: async () => (await call("", { method: LIST, client: "relay", timeoutMs: LIST_MS })).value as Program[],
    close: async () => channel.close?.(),
  };
}

/** The workstation's end: the reply to one frame. Never throws. */
export async function answer(programs: Programs, { id, parts }: Frame, signal: AbortSignal): Promise<Frame> {
  try {
    const [text, args, ...arrays] = parts;
    const head = parseHead(String(text));
    const { relay, program } = JSON.parse(String(text));
    if (relay !== PROTOCOL) {
      throw new Refusal(
        "unsupported",
        `The relay speaks protocol ${PROTOCOL} and the server ${relay}. Install the same release of both.`,
      );
    }
    const reply =
      head.method === LIST
        ? { value: await programs.list(), arrays: [] }
        : await programs.call(
            program,
            { ...head, args: JSON.parse(String(args)), arrays: arrays as Numbers[] },
            signal,
          );
    return { kind: KIND.answer, id, parts: [JSON.stringify(reply.value), ...reply.arrays] };
  } catch (error) {
    return refusalFrame(id, error);
  }
}
