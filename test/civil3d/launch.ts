// Starts the .NET stand-in with the built bundle in it. The benchmark uses this too, so it knows nothing of the test runner.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { LocalPrograms } from "../../src/bridge/programs.ts";
import { DOTNET_8 } from "../bridge/launch.ts";

export const BUNDLE = "out/Plumbline.bundle";

export async function launchCivil3d(runtime: string, home: string, env: Record<string, string> = {}) {
  const [command, ...args] =
    runtime === "net48"
      ? ["mono", "--assembly-loader=strict", "out/civil3d-stand-in/net48/accoremgd.exe"]
      : [existsSync(DOTNET_8) ? DOTNET_8 : "dotnet", "out/civil3d-stand-in/net8.0/accoremgd.dll"];
  const child = spawn(command as string, [...args, `${BUNDLE}/Contents/${runtime}/Plumbline.Civil3D.dll`], {
    env: { ...process.env, PLUMBLINE_HOME: home, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  while ((await new LocalPrograms(home).list()).length === 0) {
    if (child.exitCode !== null) throw new Error("The stand-in did not start.");
    await setTimeout(20);
  }
  return {
    /** Acts as the person at the program. Returns the ribbon's labels, or what was asked for. */
    async user(...words: string[]): Promise<string> {
      child.stdin.write(`${words.join("\t")}\n`);
      return String((await lines.next()).value);
    },
    async stop(): Promise<unknown> {
      child.stdin.end();
      return (await exited)[0];
    },
  };
}
