// Loaded into a server under test. From the moment that a write takes its lock, it counts calls to the file system, and at
// call number FAULT_AT either kills the process or fails with the error code in FAULT. A write is first half made.
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";

let calls;

function sabotage(owner, name, halfway) {
  const original = owner[name];
  owner[name] = async function (...args) {
    if (String(args[0]).includes(".plumbline-")) calls ??= 0;
    if (calls === undefined || ++calls !== Number(process.env.FAULT_AT)) return original.apply(this, args);
    if (halfway) await original.apply(this, halfway(args));
    if (process.env.FAULT === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error(process.env.FAULT), { code: process.env.FAULT });
  };
}

const probe = await fs.open(process.execPath);
const handle = Object.getPrototypeOf(probe);
await probe.close();

sabotage(fs, "writeFile", ([path, content, options]) => [path, content.slice(0, content.length >> 1), options]);
sabotage(handle, "writev", ([pieces]) => [pieces.slice(0, pieces.length >> 1)]);
sabotage(handle, "sync");
for (const name of ["rename", "mkdir", "open"]) sabotage(fs, name);
if (process.env.FAULT === "kill") for (const name of ["rm", "stat", "readdir"]) sabotage(fs, name);
syncBuiltinESMExports();
